import { DeckhandError } from '@shared/errors';
import { head } from '@/platform/text/excerpt';

/** Up to `length` characters from `offset`, ending at a line end where there is one in the last quarter. */
export function pageOf(text: string, offset: number, length: number) {
  const total = text.length;
  if (offset > total) {
    throw new DeckhandError(
      'invalid_range',
      `Offset ${offset} is past the text's ${total} characters.`,
      'Start again at offset 0.',
    );
  }
  const rest = text.slice(offset);
  const lineEnd = rest.lastIndexOf('\n', length - 1) + 1;
  const content = head(rest, rest.length > length && lineEnd > length * 0.75 ? lineEnd : length);
  const end = offset + content.length;
  return { content, truncated: end < total, total_length: total, next_offset: end < total ? end : null };
}
