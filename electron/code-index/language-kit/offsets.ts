export function lineStartsOf(text: string): number[] {
  const starts = [0];
  const lineEnd = text.includes('\n') ? '\n' : '\r';
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) starts.push(at + 1);
  return starts;
}

/** How many of the ascending `offsets` are at or before `offset`. Among line starts, that is its line number. */
export function countUpTo(offsets: number[], offset: number): number {
  let low = 0;
  for (let high = offsets.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((offsets[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives an offset's line and column, counted from 1. */
export function placesIn(text: string): (offset: number) => { line: number; column: number } {
  let starts: number[] | undefined;
  return (offset) => {
    const line = countUpTo((starts ??= lineStartsOf(text)), offset);
    return { line, column: offset - (starts[line - 1] ?? 0) + 1 };
  };
}
