import { maskSpans, type Span } from '@shared/secret-spans';
import { head } from '@/platform/text/excerpt';
import { MAX_LINE_BYTES } from '../scan/query';
import type { SecretPiece } from './secret-pieces';

/** For all lines of one file. A line past it cannot be tried again, and so counts as no match. */
const MAX_KEPT_BYTES = 32 * 1024 * 1024;
/** Ripgrep's own words for it. */
const CUT = ' [... omitted end of long line]';

export interface MaskedLine {
  shown: string;
  hasSecrets: boolean;
  /** Of a line with secrets: its bytes, with filler in their place. */
  filled?: Buffer[];
}

function filled(text: string, secrets: Span[], fill: (secret: string) => Buffer): Buffer {
  let done = 0;
  const parts = secrets.flatMap(([start, end]) => {
    const before = text.slice(done, start);
    done = end;
    return [Buffer.from(before), fill(text.slice(start, end))];
  });
  return Buffer.concat([...parts, Buffer.from(text.slice(done))]);
}

/** Copied, because a slice of a string keeps all of that string in memory. */
const shortened = (line: string): string =>
  Buffer.from(line.length > MAX_LINE_BYTES ? head(line, MAX_LINE_BYTES) + CUT : line).toString();

/** The lines with the `wanted` numbers, masked as the whole file would be. */
export async function readMaskedLines(
  pieces: AsyncIterable<SecretPiece>,
  wanted: Set<number>,
  fill: (secret: string) => Buffer,
): Promise<Map<number, MaskedLine>> {
  const lines = new Map<number, MaskedLine>();
  const last = [...wanted].reduce((highest, number) => Math.max(highest, number), 0);
  let [number, keptBytes] = [1, 0];
  for await (const piece of pieces) {
    const { text } = piece;
    let secrets: Span[] | undefined;
    for (let start = 0, next = 0; start < text.length && number <= last;) {
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      if (wanted.has(number)) {
        const own: Span[] = [];
        secrets ??= piece.secrets();
        for (let span; (span = secrets[next]) && span[0] < end; next += 1) {
          if (span[0] >= start) own.push([span[0] - start, span[1] - start]);
        }
        // A line of a huge file can lie in several pieces.
        const part = text.slice(start, end);
        const line = lines.get(number) ?? { shown: '', hasSecrets: false, filled: [] };
        lines.set(number, line);
        line.shown = shortened(line.shown + maskSpans(part, own).text);
        line.hasSecrets ||= own.length > 0;
        if (line.hasSecrets || newline < 0) {
          if ((keptBytes += part.length) > MAX_KEPT_BYTES) line.filled = undefined;
          line.filled?.push(filled(part, own, fill));
        } else keptBytes -= line.filled?.splice(0).reduce((sum, { length }) => sum + length, 0) ?? 0;
      }
      if (newline >= 0) number += 1;
      start = end + 1;
    }
    if (number > last) break;
  }
  return lines;
}
