import { commonEnds } from '@/platform/text/strings';

export function countNewlines(text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}

export function countLines(text: string): number {
  return countNewlines(text) + (text === '' || text.endsWith('\n') ? 0 : 1);
}

/** Where line `line`, counted from 1, starts; undefined past the end. */
export function lineOffset(text: string, line: number): number | undefined {
  let offset = 0;
  for (let current = 1; current < line; current += 1) {
    offset = text.indexOf('\n', offset) + 1;
    if (offset === 0) return undefined;
  }
  return offset;
}

/** Goes piece by piece, because one `replace` holds about a hundred bytes for each line until it has finished. */
export function withLf(text: string): string {
  if (!text.includes('\r\n')) return text;
  return text.replace(/.{1,32768}\n?/gs, (piece) => piece.split('\r\n').join('\n'));
}

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Applies replacements that are in order and do not overlap. */
export function splice(text: string, replacements: Replacement[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text: inserted } of replacements) {
    result += text.slice(done, start) + inserted;
    done = end;
  }
  return result + text.slice(done);
}

/**
 * Applies replacements that were found in `withLf(text)` to `text` itself.
 * Lines keep their own ends, and new lines get the end of the line that they are added to.
 */
export function spliceKeepingLineEnds(text: string, replacements: Replacement[]): string {
  const view = withLf(text);
  if (view.length === text.length) {
    return splice(
      text,
      replacements.map((replacement) => ({ ...replacement, text: withLf(replacement.text) })),
    );
  }
  let [viewAt, textAt] = [0, 0];
  /** Offsets must come in order. */
  function realOffset(offset: number): number {
    for (; viewAt < offset; viewAt += 1) textAt += text[textAt] === '\r' && text[textAt + 1] === '\n' ? 2 : 1;
    return textAt;
  }
  const lastNewline = text.lastIndexOf('\n');
  const real = replacements.map((replacement) => {
    const inserted = withLf(replacement.text);
    const { prefix, suffix } = commonEnds(view.slice(replacement.start, replacement.end), inserted);
    const [start, end] = [realOffset(replacement.start + prefix), realOffset(replacement.end - suffix)];
    // The replaced lines lend their ends in order, and the last one serves for any more.
    let newline = start - 1;
    function lineEnd(): string {
      if (newline < end) newline = newline < lastNewline ? text.indexOf('\n', newline + 1) : lastNewline;
      return text[newline - 1] === '\r' ? '\r\n' : '\n';
    }
    return { start, end, text: inserted.slice(prefix, inserted.length - suffix).replace(/\n/g, lineEnd) };
  });
  return splice(text, real);
}
