import { maskSpans, type Span } from '@shared/secret-spans';
import { head } from '@/platform/text/excerpt';
import { secretPieces } from '../secrets/secret-pieces';
import { countNewlines } from '../text/lines';
import { pieces, type TextSource } from '../text/pieces';

export interface PageRequest extends TextSource {
  /** To mask the file's secrets: the names that it goes by. Columns then count in the masked text. */
  names?: string[];
  startLine: number;
  startColumn: number;
  endLine: number;
  maxLength: number;
  isNumbered: boolean;
  /** Whether to read on to the end of the file, to count its lines. */
  countAll: boolean;
}

export interface Page {
  content: string;
  totalLines?: number;
  /** Where the rest of the range starts, if it did not fit. */
  next?: { line: number; column: number };
}

/** Ends with a whole line, unless not even one fits. */
function cutToFit(text: string, { startLine, startColumn, maxLength, isNumbered }: PageRequest): Page {
  const label = (index: number): string => (isNumbered ? `${startLine + index}\t` : '');
  const content = isNumbered
    ? (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line, index) => label(index) + line).join('')
    : text;
  if (content.length <= maxLength) return { content };
  const kept = head(content, maxLength);
  const lines = countNewlines(kept);
  return lines === 0
    ? { content: kept, next: { line: startLine, column: startColumn + Math.max(0, kept.length - label(0).length) } }
    : { content: kept.slice(0, kept.lastIndexOf('\n') + 1), next: { line: startLine + lines, column: 1 } };
}

export async function readPage(request: PageRequest, signal: AbortSignal): Promise<Page & { hasSecrets: boolean }> {
  const { names, startLine, endLine, maxLength, countAll } = request;
  let [line, columnsToSkip, content, lineIsOpen] = [1, request.startColumn - 1, '', false];
  let hasSecrets = false;
  const source: AsyncIterable<{ text: string; secrets?(): Span[] }> = names
    ? secretPieces(request, names, signal)
    : pieces(request, signal);
  for await (const piece of source) {
    if (piece.text === '') continue;
    const isDone = line > endLine || content.length > maxLength;
    if (isDone && !countAll) return { ...cutToFit(content, request), hasSecrets };
    const isShown = piece.secrets && !isDone && (line >= startLine || line + countNewlines(piece.text) >= startLine);
    const { text, count } = maskSpans(piece.text, (isShown && piece.secrets?.()) || []);
    hasSecrets ||= count > 0;
    let [from, to] = [-1, -1];
    for (let at = 0; at < text.length;) {
      const newline = text.indexOf('\n', at);
      const end = newline < 0 ? text.length : newline + 1;
      if (line >= startLine && line <= endLine) {
        const skipped = line === startLine ? Math.min(columnsToSkip, end - at) : 0;
        columnsToSkip -= skipped;
        if (from < 0) from = at + skipped;
        to = end;
      }
      if (newline >= 0) line += 1;
      at = end;
    }
    if (from >= 0 && content.length <= maxLength) content += text.slice(from, to);
    lineIsOpen = !text.endsWith('\n');
  }
  return { ...cutToFit(content, request), hasSecrets, totalLines: lineIsOpen ? line : line - 1 };
}
