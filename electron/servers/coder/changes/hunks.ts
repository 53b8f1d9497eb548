import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { commonEnds } from '@/platform/text/strings';
import { countLines, countNewlines } from '../text/lines';

const CONTEXT_LINES = 3;
/** A minimal diff takes time in the square of its size. Past this many lines the region is shown as replaced. */
const MAX_EDIT_LINES = 1000;
const MAX_COMPARED_LENGTH = 100_000;
/** Comparing holds some hundred bytes for each line. */
const MAX_COMPARED_LINES = 100_000;

export interface Hunk extends Omit<StructuredPatchHunk, 'lines'> {
  lines: Iterable<string>;
  /** Lines replaced, added or removed. */
  changed: number;
}

function* linesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;)
    yield text.slice(start, (start = text.indexOf('\n', start) + 1 || text.length));
}

function countUnequalLines(before: string, after: string): number {
  const others = linesOf(after);
  let count = 0;
  for (const line of linesOf(before)) if (line !== others.next().value) count += 1;
  return count;
}

function replacedWhole(before: string, after: string): Hunk {
  function* lines(): Generator<string> {
    for (const [mark, text] of Object.entries({ '-': before, '+': after })) {
      for (const line of linesOf(text)) yield mark + line.replace(/\n$/, '');
      if (text && !text.endsWith('\n')) yield '\\ No newline at end of file';
    }
  }
  const [oldLines, newLines] = [countLines(before), countLines(after)];
  const changed = oldLines === newLines ? countUnequalLines(before, after) : Math.max(oldLines, newLines);
  return { oldStart: 1, oldLines, newStart: 1, newLines, lines: lines(), changed };
}

function counted(hunk: StructuredPatchHunk): Hunk {
  const count = (mark: string): number => hunk.lines.filter((line) => line[0] === mark).length;
  return { ...hunk, changed: Math.max(count('-'), count('+')) };
}

/** Where both texts can be cut, in the middle of a run of lines that each has exactly once. */
function commonCut(before: string, after: string): [number, number] | undefined {
  const nextLine = (at: number): number => before.indexOf('\n', at) + 1 || before.length;
  const skipContext = (at: number): number => Array.from({ length: CONTEXT_LINES }).reduce<number>(nextLine, at);
  for (const share of [0.5, 0.45, 0.55, 0.4, 0.6, 0.3, 0.7]) {
    const start = nextLine(Math.floor(before.length * share));
    const cut = skipContext(start);
    const run = before.slice(start - 1, skipContext(cut));
    const found = after.indexOf(run);
    const isUnique =
      before.indexOf(run) === start - 1 && !before.includes(run, start) && !after.includes(run, found + 1);
    if (found >= 0 && isUnique && cut < before.length) return [cut, found + 1 + cut - start];
  }
  return undefined;
}

/** Halves a long region first, so that a few edits far apart never cost a list of all the lines between them. */
function* compare(before: string, after: string, oldSkipped: number, newSkipped: number): Generator<Hunk> {
  const cut = before.length > MAX_COMPARED_LENGTH && commonCut(before, after);
  if (cut) {
    const [old, now] = [before.slice(0, cut[0]), after.slice(0, cut[1])];
    yield* hunksOf(old, now, oldSkipped, newSkipped);
    const skipped = [oldSkipped + countNewlines(old), newSkipped + countNewlines(now)];
    return yield* hunksOf(before.slice(cut[0]), after.slice(cut[1]), ...skipped);
  }
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDIT_LINES };
  const isComparable = [before, after].every((text) => text && countNewlines(text) < MAX_COMPARED_LINES);
  const patch = isComparable && structuredPatch('', '', before, after, '', '', options);
  for (const hunk of patch ? patch.hunks.map(counted) : [replacedWhole(before, after)]) {
    yield { ...hunk, oldStart: hunk.oldStart + oldSkipped, newStart: hunk.newStart + newSkipped };
  }
}

/** Compares only the lines between the first and the last difference, and only as far as the caller reads. */
export function* hunksOf(before: string, after: string, oldSkipped = 0, newSkipped = 0): Generator<Hunk> {
  if (before === after) return;
  const { prefix, suffix } = commonEnds(before, after);
  let [start, end] = [prefix, before.length - suffix];
  for (let line = 0; line <= CONTEXT_LINES; line += 1) {
    start = start > 0 ? before.lastIndexOf('\n', start - 1) : -1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  const [old, now] = [before.slice(start + 1, end), after.slice(start + 1, after.length - (before.length - end))];
  const skipped = countNewlines(before, start + 1);
  yield* compare(old, now, oldSkipped + skipped, newSkipped + skipped);
}
