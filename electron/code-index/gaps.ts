import { sql } from '@/platform/storage/sqlite';
import { openIndex } from './index-store';
import type { SkippedFile } from './queries';

const MAX_NAMED = 5;

function named(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  return names.slice(0, MAX_NAMED).join(', ') + more;
}

/** Code before data and test files, which are the usual ones to be too large. */
const isData = ({ path }: SkippedFile): number => Number(/\.(jsonl?|csv|tsv|xml|txt|log|snap)$/i.test(path));

/**
 * What an answer from the index must admit: text files that it does not hold and, if `words` could be
 * among them, files whose letters beyond ASCII could not be read.
 */
export function indexGaps(root: string, words: { query: string; isFound: boolean }): string[] {
  const index = openIndex(root);
  const skipped = sql<SkippedFile>(
    index,
    `SELECT path, skipped AS reason FROM files WHERE skipped IS NOT NULL AND skipped != 'binary'
     UNION ALL SELECT path, reason FROM unlisted`,
  ).all();
  const gaps: string[] = [];
  if (skipped.length > 0) {
    const names = skipped.sort((a, b) => isData(a) - isData(b)).map(({ path, reason }) => `${path} (${reason})`);
    gaps.push(`Not in the index: ${named(names)}. Use search_text for those.`);
  }
  const mayBeMissed = !words.isFound || /[^\t-~]/.test(words.query);
  const misread = mayBeMissed ? sql<string>(index, 'SELECT path FROM files WHERE not_utf8').pluck().all() : [];
  if (misread.length > 0) {
    const cause = 'Not UTF-8, but Latin-1 or another encoding, so only their ASCII words are in the index';
    gaps.push(`${cause}: ${named(misread)}. Use search_text with encoding for other words, or save them as UTF-8.`);
  }
  return gaps;
}
