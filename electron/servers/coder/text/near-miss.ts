import { distance } from 'fastest-levenshtein';
import { excerpt } from '@/platform/text/excerpt';

const MAX_COMPARED_LINES = 100_000;
const MAX_COMPARED_LENGTH = 160;
const MIN_LIKENESS = 0.4;

const squeeze = (line: string): string => line.replace(/\s+/g, '');

/** Each line of the file that equals a wanted line votes for where the wanted text would then start. */
function startByEqualLines(lines: string[], wanted: string[]): number | undefined {
  const positions = new Map(wanted.map((line, index) => [line, index]));
  const votes = new Map<number, number>();
  // A lone brace in common says nothing.
  let best = { start: -1, weight: wanted.join('').length / 4 };
  for (const [index, line] of lines.entries()) {
    const position = positions.get(line);
    if (position === undefined) continue;
    const start = Math.max(0, index - position);
    const weight = (votes.get(start) ?? 0) + line.length;
    votes.set(start, weight);
    if (weight > best.weight) best = { start, weight };
  }
  return best.start < 0 ? undefined : best.start;
}

function startByLikeness(lines: string[], wanted: string[]): number | undefined {
  const longest = wanted.reduce((best, line) => (line.length > best.length ? line : best));
  const anchor = longest.slice(0, MAX_COMPARED_LENGTH);
  let best = { index: -1, likeness: MIN_LIKENESS };
  for (const [index, whole] of lines.entries()) {
    const line = whole.slice(0, MAX_COMPARED_LENGTH);
    // The wanted text may be only a part of the line, so the line's extra length costs little.
    const cost = whole.includes(anchor) ? 0 : distance(anchor, line) - 0.8 * Math.max(0, line.length - anchor.length);
    const likeness = 1 - cost / anchor.length;
    if (likeness > best.likeness) best = { index, likeness };
  }
  return best.index < 0 ? undefined : Math.max(0, best.index - wanted.indexOf(longest));
}

/** The lines of `text` that are most like `missing`, and the first of them that differs. */
export function nearMiss(text: string, missing: string) {
  const [lines, wanted] = [text.split('\n', MAX_COMPARED_LINES), missing.replace(/\n$/, '').split('\n')];
  const [bareLines, bareWanted] = [lines.map(squeeze), wanted.map(squeeze)];
  const start = startByEqualLines(bareLines, bareWanted) ?? startByLikeness(bareLines, bareWanted);
  if (start === undefined) return undefined;
  const found = lines.slice(start, start + wanted.length);
  const first = wanted.findIndex((line, index) => line !== found[index] && (index > 0 || !found[0]?.endsWith(line)));
  const differing = Math.max(0, first);
  return {
    start_line: start + 1,
    end_line: start + found.length,
    text: excerpt(found.join('\n'), 4000),
    whitespace_only: squeeze(found.join('')).includes(bareWanted.join('')),
    difference: {
      line: start + differing + 1,
      expected: excerpt(wanted[differing] ?? '', 500),
      found: excerpt(found[differing] ?? '', 500),
    },
  };
}
