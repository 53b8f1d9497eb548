import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../changes/step';
import { runGit } from './run-git';
import { folderOf, type Store } from './store';

/** A file before and after some work. Undefined where there was none. */
export interface Edit {
  before?: Entry | undefined;
  after?: Entry | undefined;
}

export type Reverted = { entry: Entry | undefined; isMerged: boolean } | { conflict: string };

/** Git's code for a file that it cannot merge at all. Up to 127 it counts conflicts. */
const NOT_TEXT = 255;

const isSame = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a && b ? a.kind === b.kind && a.bytes.equals(b.bytes) : a === b;

async function merge(store: Store, versions: [now: Buffer, base: Buffer, other: Buffer]): Promise<Buffer | string> {
  const scratch = mkdtempSync(join(folderOf(store), 'scratch-'));
  try {
    const files = versions.map((_, index) => join(scratch, String(index)));
    files.forEach((file, index) => writeFileSync(file, versions[index] as Buffer));
    const { code, output } = await runGit(folderOf(store), ['merge-file', '-p', '-q', ...files], { maxCode: NOT_TEXT });
    if (code === 0) return output;
    return code === NOT_TEXT ? 'It has changed since, and is not text.' : 'The same lines have been changed since.';
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function revertOne(store: Store, now: Entry | undefined, { before, after }: Edit): Promise<Reverted> {
  // A mode that somebody has set since stays.
  const withMode = (entry: Entry | undefined): Entry | undefined =>
    entry && now?.kind === entry.kind
      ? { ...entry, mode: now.mode === after?.mode && before?.kind === now.kind ? before.mode : now.mode }
      : entry;
  if (isSame(now, after)) return { entry: withMode(before), isMerged: false };
  if (isSame(now, before) || isSame(before, after)) return { entry: withMode(now), isMerged: !isSame(now, before) };
  if (!now) return { conflict: 'It has been deleted since.' };
  if (!before) return { conflict: 'It would be deleted, but has been changed since.' };
  if (!after) return { conflict: 'It would be brought back, but another file has been put there since.' };
  if ([now, before, after].some(({ kind }) => kind !== 'file'))
    return { conflict: 'It is a link that has changed since.' };
  const bytes = await merge(store, [now.bytes, after.bytes, before.bytes]);
  return typeof bytes === 'string' ? { conflict: bytes } : { entry: withMode({ ...now, bytes }), isMerged: true };
}

/** What a file becomes if `edits`, oldest first, are taken out of it and all other work stays. */
export async function revert(store: Store, now: Entry | undefined, edits: Edit[]): Promise<Reverted> {
  let result = { entry: now, isMerged: false };
  for (const edit of edits.toReversed()) {
    const step = await revertOne(store, result.entry, edit);
    if ('conflict' in step) return step;
    result = { entry: step.entry, isMerged: result.isMerged || step.isMerged };
  }
  return result;
}
