export const MASK = '[REDACTED]';

/** Where a secret starts and ends, as offsets for `slice`. */
export type Span = [start: number, end: number];

export interface Masked {
  text: string;
  count: number;
}

/** The spans in order, with those that overlap or touch joined, and without those that hold only a mask. */
export function mergeSpans(text: string, spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged.filter(([start, end]) => text.slice(start, end).replaceAll(MASK, '').trim() !== '');
}

/** Replaces each of the merged spans with one mask, followed by the line breaks that it held. */
export function maskSpans(text: string, spans: Span[]): Masked {
  let masked = '';
  let position = 0;
  for (const [start, end] of spans) {
    masked += text.slice(position, start) + MASK + text.slice(start, end).replace(/[^\r\n]+/g, '');
    position = end;
  }
  return { text: masked + text.slice(position), count: spans.length };
}

/** What a global pattern matches, less its first group: that is the context before the secret. */
export function spansOf(pattern: RegExp, text: string, offset = 0): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    spans.push([offset + match.index + (match[1]?.length ?? 0), offset + pattern.lastIndex]);
  }
  return spans;
}
