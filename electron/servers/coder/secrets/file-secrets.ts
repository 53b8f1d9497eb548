import { hash } from 'node:crypto';
import { DeckhandError } from '@shared/errors';
import { MASK, maskSpans, mergeSpans, type Span } from '@shared/secret-spans';
import { secretSpans } from '@/platform/secrets/mask-file';
import { rememberMasks } from './known-masks';

const MAX_REMEMBERED_SPANS = 50_000;
/** Agents come back to the same files, and a hash takes a fraction of the time of the rules. */
const remembered = new Map<string, Span[]>();
let rememberedSpans = 0;

function findByLine(names: string[], text: string): Span[] {
  const spans = mergeSpans(
    text,
    names.flatMap((name) => secretSpans(name, text)),
  );
  return spans.flatMap(([start, end]) =>
    [...text.slice(start, end).matchAll(/\S(?:[^\r\n]*\S)?/g)].map(({ 0: part, index }): Span => [
      start + index,
      start + index + part.length,
    ]),
  );
}

/** The secrets of a file's text, in order. One that covers several lines is a span on each, so every line has a mask. */
export function secretsIn(names: string[], text: string): Span[] {
  const key = `${hash('sha256', text, 'base64')}${names.join('\0')}`;
  const known = remembered.get(key);
  if (known) return known;
  const spans = findByLine(names, text);
  if (names[0] && spans.length > 0) rememberMasks(names[0], text, spans);
  if ((rememberedSpans += spans.length + 5) <= MAX_REMEMBERED_SPANS) remembered.set(key, spans);
  else {
    remembered.clear();
    rememberedSpans = 0;
  }
  return spans;
}

/** Whether each of `inner` lies within one of `outer`. */
export function covers(outer: Span[], inner: Span[]): boolean {
  let index = 0;
  return inner.every(([start, end]) => {
    while ((outer[index]?.[1] ?? Infinity) < end) index += 1;
    return (outer[index]?.[0] ?? Infinity) <= start;
  });
}

/** The lines of a file as they may be shown, or undefined if it has no secrets. */
export function maskedLines(names: string[], text: string): string[] | undefined {
  const secrets = secretsIn(names, text);
  return secrets.length > 0 ? maskSpans(text, secrets).text.split('\n') : undefined;
}

/** A parser's message quotes a piece of its line, too short for any rule to judge. */
export function withoutQuotes<Problem extends { line: number; message: string }>(
  names: string[],
  text: string,
  problems: Problem[],
): Problem[] {
  const lines = problems.length > 0 ? maskedLines(names, text) : undefined;
  return problems.map((problem) =>
    lines?.[problem.line - 1]?.includes(MASK)
      ? { ...problem, message: 'Syntax error, on a line with a secret' }
      : problem,
  );
}

/**
 * In a wrong encoding the rules see no secret, and the reader can still turn the text back into its bytes.
 * So whatever is secret in the plain bytes must also be among the `secrets` of the decoded `text`.
 */
export function requireFaithfulReading(names: string[], bytes: Buffer, text: string, secrets: Span[]): void {
  const plain = bytes.toString('latin1').replace(/^(?:\xff\xfe|\xfe\xff)|\0/g, '');
  const hidden = secrets.map((span) => text.slice(...span)).join('\n');
  let position = 0;
  for (const span of secretsIn(names, plain)) {
    // One piece is enough, since the parts of a wide character can look like ASCII.
    const pieces = plain
      .slice(...span)
      .replace(/[\x80-\xff]+.?/g, ' ')
      .match(/[!-~]{4}/g);
    if (!pieces) continue;
    const piece = pieces.find((candidate) => hidden.includes(candidate, position));
    if (piece) {
      position = hidden.indexOf(piece, position);
      continue;
    }
    throw new DeckhandError(
      'invalid_encoding',
      `${names[0]} holds secrets that cannot be masked when it is read in this encoding.`,
      'Pass the encoding that the file really has, or read it with reveal_secrets.',
    );
  }
}
