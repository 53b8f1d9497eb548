// What stands in for a part of a text has its length and its line breaks, so that every place stays true.

export const blank = (text: string): string => text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));

export const asName = (text: string): string => '_'.repeat(text.length);

/** Valid code that a grammar cannot follow, each with what it can. The patterns are global. */
export const standIns =
  (...rules: [valid: RegExp, standIn: (written: string) => string][]) =>
  (text: string): string =>
    rules.reduce((simpler, [valid, standIn]) => simpler.replace(valid, standIn), text);

const CONDITION = /^\s*#\s*(if|elif|else|endif)(?:n?def)?\b(.*)/;
/** A longer branch is not one half of a statement, but a part of the file: a header's guard, or a feature. */
const MAX_VARIANT_LINES = 30;

/**
 * Blanks the lines of `#if`, which may stand even inside a declaration, and all but one branch of each.
 * With `other`, it passes over each short branch that has a condition.
 */
export function oneBranch(text: string, kept: 'first' | 'other' = 'first'): string {
  const lines = text.split(/(?<!\\\r?)\n/);
  const open: { start: number; isLive: boolean; isTaken: boolean; isElse: boolean }[] = [];
  const dropped: [from: number, to: number][] = [];
  lines.forEach((line, index) => {
    const [, directive, condition = ''] = CONDITION.exec(line) ?? [];
    if (!directive) return;
    const branch = directive === 'if' ? undefined : open.pop();
    const fits = branch?.isLive && (kept === 'first' || branch.isElse || index - branch.start > MAX_VARIANT_LINES);
    dropped.push([branch && (branch.isTaken || !fits) ? branch.start : index, index]);
    if (directive === 'endif') return;
    const isLive = !/^\s*(0|false)\b/.test(condition);
    open.push({ start: index, isLive, isTaken: Boolean(branch?.isTaken || fits), isElse: directive === 'else' });
  });
  // From the end, so that a branch inside a dropped one is passed over.
  let done = lines.length;
  for (const [from, to] of dropped.toReversed()) {
    for (let index = Math.min(to, done - 1); index >= from; index -= 1) lines[index] = blank(lines[index] ?? '');
    done = Math.min(done, from);
  }
  return lines.join('\n');
}
