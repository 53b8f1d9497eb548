// An agent that copies or moves text between files has only the masks. Its lines are recognised here.
import { MASK, maskSpans, type Span } from '@shared/secret-spans';
import { sha256 } from '@/platform/text/sha256';

const MAX_LINES = 50_000;
/** By the hash of a masked line, the file that it was last seen in. The oldest come first. */
const origins = new Map<string, string>();

export const linesWithMasks = (text: string): string[] =>
  text.split('\n').flatMap((line) => (line.includes(MASK) ? line.trim() : []));

export function rememberMasks(path: string, text: string, secrets: Span[]): void {
  const lines = new Set(linesWithMasks(maskSpans(text, secrets).text));
  // These really hold the text of the mask.
  for (const line of linesWithMasks(text)) lines.delete(line);
  for (const hash of [...lines].map(sha256)) {
    origins.delete(hash);
    origins.set(hash, path);
  }
  for (const oldest of origins.keys()) {
    if (origins.size <= MAX_LINES) break;
    origins.delete(oldest);
  }
}

/** A file in which this server has masked a secret on just such a line. */
export const originOfMask = (line: string): string | undefined => origins.get(sha256(line));
