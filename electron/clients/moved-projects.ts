import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { siteKey, siteOf } from '@shared/contract/client-sites';
import type { Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { ancestors } from '@/platform/files/paths';
import { realFolder } from '@/platform/project-files/project-roots';
import { latestBackup } from './backups';
import { clientById } from './catalog';
import { suits } from './choices';
import { Draft } from './draft';
import { createdFolders, fingerprintOf, type Install, installs, originals } from './records';
import { allParts, partsAt } from './sites';

export const isProjectGone = ({ root }: Site): boolean => root !== undefined && !existsSync(root);

/** Refuses a project that is no longer where it was set up, naming what it may still hold. */
export function requireProject(site: Site): void {
  const install = isProjectGone(site) && installs.get(siteKey(site));
  if (!install) return;
  const { name, project } = clientById(site.id);
  const { hooks, instructions } = install.choices;
  const instructionFiles = [(instructions && project?.instructions) || []].flat().map(({ path }) => path);
  const files = new Set(
    [project?.config, project?.formerConfig?.path, hooks && project?.hooks, ...instructionFiles].filter(Boolean),
  );
  throw new DeckhandError(
    'CLIENT_PROJECT_GONE',
    `${site.root} has been moved or deleted, so what Deckhand added for ${name} may still be in its ${[...files].join(', ')}.`,
    'If it was moved, add its new place as a workspace and try again. If it was deleted, choose Forget under Clients, ' +
      `or run \`deckhand setup --remove --scope project --root "${site.root}"\`.`,
  );
}

/** Where a project is after a rename, or after a move once the user has added it again. */
function candidatesFor(root: string): string[] {
  const workspaces = readSettings().workspaces.map((workspace) => workspace.root);
  try {
    const neighbours = readdirSync(dirname(root), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [...workspaces, ...neighbours.map(({ name }) => join(dirname(root), name))];
  } catch {
    return workspaces;
  }
}

/** Whether `root` holds the very entry that was written for `install`, which no other record accounts for. */
function holds(root: string, { site, choices }: Install): boolean {
  const moved = { ...site, root };
  try {
    const { config, otherConfig, formerConfig } = clientById(site.id).project ?? {};
    const hasConfig = [config, otherConfig, formerConfig?.path].some((path) => path && existsSync(join(root, path)));
    if (!hasConfig || installs.get(siteKey(moved))) return false;
    const { entry, formerEntry } = partsAt(moved);
    const draft = new Draft();
    // In a home folder, the user's own config lies where a project's would.
    if (draft.idOf(entry.path) === draft.idOf(partsAt({ id: site.id, scope: 'user' }).entry.path)) return false;
    // The backup knows it even if Node or Deckhand has moved since.
    const written = latestBackup(site)?.files.map(({ afterFingerprint }) => afterFingerprint) ?? [];
    return [entry, formerEntry].some((part) => {
      const found = part && draft.read(part);
      return found && (suits(found, moved, choices) || written.includes(fingerprintOf(draft.get(part.path).text)));
    });
  } catch {
    // A neighbour that cannot be read is not ours to report.
    return false;
  }
}

function moveRecords(install: Install, from: string, to: string): void {
  const site = siteOf({ ...install.site, root: to });
  const earlier = (path: string): string => join(from, relative(to, path));
  const move = <Value>(
    records: { get(key: string): Value | undefined; set(key: string, value?: Value): void },
    path: string,
  ): void => {
    const value = records.get(earlier(path));
    if (value !== undefined) records.set(path, value);
    records.set(earlier(path), undefined);
  };
  for (const { path } of allParts(partsAt(site))) {
    move(originals, path);
    for (const folder of ancestors(dirname(path))) if (folder.length > to.length) move(createdFolders, folder);
  }
  installs.set(siteKey(site), { ...install, site });
  installs.set(siteKey(install.site), undefined);
}

/** Points the record of each project that has gone at its new place, where exactly one folder can be that. */
export function followMovedProjects(): void {
  for (const install of installs.all()) {
    const { root } = install.site;
    if (!root || !isProjectGone(install.site)) continue;
    const matches = candidatesFor(root)
      .filter((folder) => holds(folder, install))
      .map(realFolder);
    const [found, ...others] = new Set(matches);
    if (found && others.length === 0) moveRecords(install, root, found);
  }
}
