import { existsSync, lstatSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { readProjectConfig } from '@/platform/config/project-config';
import { tryReplaceText } from '@/platform/files/replace-text';
import { decodeText } from '@/platform/files/text-files';
import { authorOf } from '@/platform/text/seal';

export interface OutputFolder {
  /** A real path inside the workspace. */
  path: string;
  relative: string;
}

/** The config has already followed links and confined `output` to the workspace. */
export function outputFolder(root: string): OutputFolder {
  const relative = readProjectConfig(root).output;
  const path = join(root, relative);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false) return { path, relative };
  throw new DeckhandError(
    'CONFIG_INVALID',
    `The documents cannot go to ${relative}: it is a file.`,
    'Set `output` in .handover.yml to a folder, such as docs/handover.',
  );
}

export interface ExistingFile {
  author: ReturnType<typeof authorOf>;
  /** With LF line ends and no BOM, since git and editors change those on their own. */
  text: string;
  bytes?: Buffer;
}

/** A link is never followed, whether to read or to write. */
export function readOutputFile(folder: OutputFolder, name: string): ExistingFile | undefined {
  const path = join(folder.path, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) return { author: 'foreign', text: '' };
  const bytes = readFileSync(path);
  const text = decodeText(bytes);
  return { author: authorOf(text), text, bytes };
}

export interface Outcome {
  file: string;
  action: 'created' | 'updated' | 'unchanged' | 'kept' | 'replaced';
  /** Why a file was kept, or where a replaced one went. */
  note?: string;
}

export interface WriteOptions {
  dryRun?: boolean;
  /** Replaces a person's file, after moving it to a backup. */
  force?: boolean;
}

function backupName(folder: OutputFolder, file: string): string {
  for (let number = 1; ; number += 1) {
    const name = `${file}.${number}.bak`;
    if (!existsSync(join(folder.path, name))) return name;
  }
}

/** Writes a sealed file, unless that would change nothing or lose a person's work. */
export function writeOutputFile(
  folder: OutputFolder,
  file: string,
  text: string,
  { dryRun, force }: WriteOptions,
): Outcome {
  const existing = readOutputFile(folder, file);
  if (existing?.text === text) return { file, action: 'unchanged' };
  const path = join(folder.path, file);
  let outcome: Outcome = { file, action: existing ? 'updated' : 'created' };
  if (existing && existing.author !== 'generated') {
    const reason = existing.author === 'edited' ? 'it has been edited by hand' : 'it was not written by handover';
    if (!force) return { file, action: 'kept', note: reason };
    const backup = backupName(folder, file);
    if (!dryRun) renameSync(path, join(folder.path, backup));
    outcome = { file, action: 'replaced', note: `the earlier file is now ${backup}` };
  }
  const from = outcome.action === 'updated' ? existing?.bytes : undefined;
  if (dryRun || tryReplaceText(path, { from, to: text })) return outcome;
  return { file, action: 'kept', note: 'another program has just saved it' };
}

/** A line for each file that a person should know about. */
export function describeExceptions(folder: string, outcomes: Outcome[]): string[] {
  return outcomes.flatMap(({ file, action, note }) => {
    if (action === 'kept')
      return `Kept ${folder}/${file}: ${note}. Delete it, or pass --force to replace it and keep a backup.`;
    return action === 'replaced' ? `Replaced ${folder}/${file}: ${note}.` : [];
  });
}
