import { accessSync, constants, existsSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { siteKey } from '@shared/contract/client-sites';
import type { Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { ancestors } from '@/platform/files/paths';
import { tryReplaceText } from '@/platform/files/replace-text';
import { discardBackup, saveBackup } from './backups';
import { clientById } from './catalog';
import type { FileState } from './draft';
import type { Plan } from './plan';
import { createdFolders, fingerprintOf, installs, originals } from './records';

const modeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mode;

/** A folder that we left behind would make its client look installed. */
function removeCreatedFolders(path: string): void {
  for (const folder of ancestors(dirname(path))) {
    if (!existsSync(folder)) continue;
    if (!createdFolders.get(folder) || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
    createdFolders.set(folder, undefined);
  }
}

/** False if the file is no longer as `before` has it. */
function putFile(path: string, before: FileState, after: FileState, mode: number | undefined): boolean {
  originals.set(path, after.original);
  for (const folder of ancestors(dirname(path))) {
    if (existsSync(folder)) break;
    createdFolders.set(folder, true);
  }
  if (!tryReplaceText(path, { from: before.text, to: after.text, mode })) return false;
  if (after.text === undefined) removeCreatedFolders(path);
  return true;
}

function changedMeanwhile(path: string, site: Site): DeckhandError {
  const { name } = clientById(site.id);
  return new DeckhandError(
    'CLIENT_CONFIG_CHANGED',
    `Another program saved ${path} while it was being changed. That save is kept.`,
    `Close ${name} if it is running, then try again.`,
  );
}

/** Makes all of a plan's changes or none. Returns the backup's folder, if a file changed. */
export function commit({ site, files, install, undoes }: Plan): string | undefined {
  // Replacing a file needs only its folder, which would override a file that the user made read-only.
  for (const { path, before } of files) if (before.text !== undefined) accessSync(path, constants.W_OK);
  const earlier = files.map(({ path, before, after }) => ({
    path,
    before: before.text,
    original: before.original,
    mode: modeOf(path),
    afterFingerprint: fingerprintOf(after.text),
  }));
  const needsBackup = files.length > 0 && !undoes;
  const earlierInstall = installs.get(siteKey(site));
  const backup = needsBackup ? saveBackup({ site, files: earlier, install: earlierInstall }) : undefined;

  const newFileMode = site.scope === 'project' ? undefined : 0o600;
  let written = 0;
  try {
    // First, or what a killed run left undone would later pass for the user's choice.
    if (install) installs.set(siteKey(site), install);
    for (const { path, before, after, mode } of files) {
      if (!putFile(path, before, after, mode ?? newFileMode)) throw changedMeanwhile(path, site);
      written += 1;
    }
  } catch (error) {
    const stayed = files.filter(({ path, before, after }, index) => {
      const stays = index < written && !putFile(path, after, before, earlier[index]?.mode);
      originals.set(path, (stays ? after : before).original);
      return stays;
    });
    // A file that has been saved again since keeps our part, so the records of that part must stay too.
    if (stayed.length > 0) throw error;
    if (backup) discardBackup(backup);
    installs.set(siteKey(site), earlierInstall);
    throw error;
  }
  if (!install) installs.set(siteKey(site), undefined);
  if (undoes) discardBackup(undoes);
  return backup;
}
