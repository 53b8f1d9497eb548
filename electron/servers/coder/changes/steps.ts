import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { type Entry, isMove, type Step } from '@/history/changes/step';
import { confineEntry } from '@/platform/files/confine';
import { readWhole, withOpenFile } from '@/platform/files/open-file';
import { ancestors, relativePosix } from '@/platform/files/paths';
import { traitsOf } from '@/platform/files/traits';
import { sha256 } from '@/platform/text/sha256';
import { notAFile, statIfPresent } from '../common/file-errors';

export const MAX_FILE_BYTES = 32 * 1024 * 1024;
export const MAX_CHANGE_BYTES = 128 * 1024 * 1024;

export const NO_BYTES: Buffer = Buffer.alloc(0);

export const isFolderStep = (step: Step): boolean => !isMove(step) && (step.before ?? step.after)?.kind === 'folder';
export const pathsOf = (step: Step): string[] => (isMove(step) ? [step.from, step.path] : [step.path]);
export const entryStats = (location: string) => statIfPresent(location, lstatSync);

export function tooLarge(what: string, limit = MAX_FILE_BYTES): DeckhandError {
  return new DeckhandError(
    'file_too_large',
    `${what} is over ${limit / 1024 / 1024} MiB, more than can be kept for undo.`,
    'Change less in one call, or use a command through terminal_exec.',
  );
}

export function requireFolderAbove(root: string, location: string): void {
  const nearest = [...ancestors(dirname(location))].find(entryStats) ?? root;
  if (entryStats(nearest)?.isDirectory()) return;
  throw new DeckhandError(
    'not_a_directory',
    `${relativePosix(root, nearest)} is not a folder.`,
    'Choose another path.',
  );
}

export function readEntry(root: string, path: string): Entry | undefined {
  const location = join(root, path);
  const stats = entryStats(location);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { kind: 'link', bytes: readlinkSync(location, 'buffer') };
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory())
    return { kind: 'folder', bytes: NO_BYTES, mode, traits: withOpenFile(location, 'r', traitsOf) };
  if (!stats.isFile()) throw notAFile(path);
  if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
  return withOpenFile(location, 'r', (file) => ({
    kind: 'file',
    bytes: readWhole(file),
    mode,
    traits: traitsOf(file),
  }));
}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return a && b ? a.kind === b.kind && a.bytes.equals(b.bytes) : a === b;
}

export function digestOf(location: string): string | undefined {
  const stats = entryStats(location);
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? sha256(readFileSync(location)) : undefined;
}

export function changedPaths(steps: Step[]): string[] {
  return [...new Set(steps.filter((step) => !isFolderStep(step)).flatMap(pathsOf))];
}

export function reverse(step: Step): Step {
  return isMove(step)
    ? { ...step, path: step.from, from: step.path }
    : { path: step.path, before: step.after, after: step.before };
}

/** Whether no folder on the way to `path` has been replaced by a link since the step was planned. */
export function isDirect(root: string, path: string): boolean {
  try {
    return confineEntry(root, `./${path}`) === join(root, path);
  } catch {
    return false;
  }
}

/** Whether the workspace is as `step` expects to find it, apart from the paths in `unknown`. */
export function isReady(root: string, step: Step, unknown: ReadonlySet<string> = new Set()): boolean {
  if (!pathsOf(step).every((path) => isDirect(root, path))) return false;
  if (isMove(step)) {
    const source = join(root, step.from);
    const free = unknown.has(step.path) || !entryStats(join(root, step.path));
    return free && entryStats(source) !== undefined && digestOf(source) === step.digest;
  }
  if (unknown.has(step.path)) return true;
  if (isFolderStep(step)) return entryStats(join(root, step.path))?.isDirectory() ?? true;
  return sameContent(readEntry(root, step.path), step.before);
}

/** The first step that finds something other than it expects. */
export function firstStale(root: string, steps: Step[]): Step | undefined {
  const touched = new Set<string>();
  return steps.find((step) => {
    const ready = isReady(root, step, touched);
    for (const path of pathsOf(step)) touched.add(path);
    return !ready;
  });
}

/** Puts the creation of missing folders in front of the steps that need them, so that undo removes them too. */
export function withParents(root: string, steps: Step[]): Step[] {
  const known = new Set<string>(['']);
  return steps.flatMap((step) => {
    if (!isMove(step) && !step.after) return [step];
    const created: Step[] = [];
    for (const folder of ancestors(dirname(join(root, step.path)))) {
      const path = relativePosix(root, folder);
      if (known.has(path)) break;
      known.add(path);
      if (entryStats(folder)) break;
      created.unshift({ path, after: { kind: 'folder', bytes: NO_BYTES } });
    }
    known.add(step.path);
    return [...created, step];
  });
}
