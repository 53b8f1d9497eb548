import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Database, sql } from '@/platform/storage/sqlite';
import { type ListedFile, stampOf } from './walk';

/** Files that decide which others are indexed, and names that are not UTF-8 and so cannot be looked up. */
const NEEDS_FULL_LISTING = /(^|\/)\.(\w*ignore|handover\.ya?ml)$|\uFFFD/i;

function linkCount(root: string, path: string): number | undefined {
  try {
    return statSync(join(root, path), { throwIfNoEntry: false })?.nlink ?? 0;
  } catch {
    return undefined;
  }
}

/** The indexed files among `touched`, and their stored stamps. Undefined if one is new or gone, or can change others. */
export function listTouched(root: string, index: Database, touched: Set<string>) {
  const stored = sql<Pick<ListedFile, 'type' | 'stamp'>>(index, 'SELECT type, stamp FROM files WHERE path = ?');
  const files: ListedFile[] = [];
  const stamps = new Map<string, string>();
  for (const path of touched) {
    if (NEEDS_FULL_LISTING.test(path)) return undefined;
    const [known, links] = [stored.get(path), linkCount(root, path)];
    // The temporary file of an atomic write.
    if (!known && links === 0) continue;
    const state = links === 1 && stampOf(root, path);
    if (!known || !state) return undefined;
    files.push({ path, type: known.type, ...state });
    stamps.set(path, known.stamp);
  }
  return { files, stamps, unreadable: undefined };
}
