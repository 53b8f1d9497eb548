/** The same on every machine, unlike a locale's order. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** A pattern that matches exactly `text`, also in Unicode mode. */
export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** More backticks than `code` has in a row. */
export const fenceFor = (code: string, least: number): string =>
  '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

/** The lengths of the start and the end that two texts share. They do not overlap. */
export function commonEnds(a: string, b: string): { prefix: number; suffix: number } {
  const shortest = Math.min(a.length, b.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < shortest && a.charCodeAt(prefix) === b.charCodeAt(prefix)) prefix += 1;
  while (prefix + suffix < shortest && a.charCodeAt(a.length - 1 - suffix) === b.charCodeAt(b.length - 1 - suffix)) {
    suffix += 1;
  }
  return { prefix, suffix };
}

/** Undefined if `text` is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Gives a function that takes a stream's text piece by piece, and returns the records that each piece completes. */
export function recordSplitter(separator: string): (piece: string) => string[] {
  let unfinished = '';
  return (piece) => {
    const records = piece.split(separator);
    records[0] = unfinished + records[0];
    unfinished = records.pop() ?? '';
    return records;
  };
}
