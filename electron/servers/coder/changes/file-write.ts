import type { Write } from '@/history/changes/step';
import { notAFile } from '../common/file-errors';
import { readEntry } from './steps';

/** The journal step that puts `bytes` at `path`, a confined path from the root. A file there keeps its mode. */
export function fileWrite(root: string, path: string, bytes: Buffer, before = readEntry(root, path)): Write {
  if (before && before.kind !== 'file') throw notAFile(path);
  return { path, before, after: { kind: 'file', bytes, mode: before?.mode } };
}
