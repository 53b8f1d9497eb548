import { DeckhandError } from '@shared/errors';
import type { Span } from '@shared/secret-spans';
import { isSecretFile } from '@/platform/secrets/secret-files';
import { type Piece, pieces, type TextSource } from '../text/pieces';
import { requireFaithfulReading, secretsIn } from './file-secrets';

/** A file up to this length is masked as one text, and a longer one piece by piece. */
const MAX_WHOLE_LENGTH = 8 * 1024 * 1024;
/** How much of its neighbours a piece is judged with: several times the longest secret that a rule finds. */
const MARGIN = 128 * 1024;

export interface SecretPiece {
  text: string;
  /** Costs far more than reading, so it is asked only of a piece that is shown. */
  secrets(): Span[];
}

function judged(names: string[], own: Piece[], before?: Piece, after?: Piece): SecretPiece {
  const text = own.map((piece) => piece.text).join('');
  function secrets(): Span[] {
    const lead = before?.text.slice(-MARGIN) ?? '';
    const window = lead + text + (after?.text.slice(0, MARGIN) ?? '');
    const found = secretsIn(names, window);
    const bytes = own.flatMap((piece) => piece.bytes ?? []);
    if (bytes.length > 0) requireFaithfulReading(names, Buffer.concat(bytes), window, found);
    return found
      .map(([start, end]): Span => [Math.max(0, start - lead.length), Math.min(text.length, end - lead.length)])
      .filter(([start, end]) => start < end);
  }
  return { text, secrets };
}

/** A file's text in pieces that know their secrets, whichever part of the file is wanted. */
export async function* secretPieces(
  source: TextSource,
  names: string[],
  signal: AbortSignal,
): AsyncGenerator<SecretPiece> {
  const held: Piece[] = [];
  let length = 0;
  let previous: Piece | undefined;
  function takeFirst(own: Piece, next: Piece): SecretPiece {
    // Ends with a whole line where it can, so that a secret is not shown as two.
    const lineEnd = own.text.lastIndexOf('\n') + 1;
    if (lineEnd > 0 && own.text.length - lineEnd < MARGIN) {
      [own.text, next.text] = [own.text.slice(0, lineEnd), own.text.slice(lineEnd) + next.text];
    }
    const piece = judged(names, [own], previous, next);
    previous = own;
    held.shift();
    return piece;
  }
  for await (const piece of pieces(source, signal)) {
    held.push(piece);
    if ((length += piece.text.length) <= MAX_WHOLE_LENGTH) continue;
    // There, what is a name and what a value can depend on all that came before.
    if (names.some(isSecretFile)) throw tooLargeToMask(source.path);
    while (held[0] && held[1]) yield takeFirst(held[0], held[1]);
  }
  yield judged(names, held, previous);
}

function tooLargeToMask(path: string): DeckhandError {
  return new DeckhandError(
    'file_too_large',
    `${path} holds secrets, and is over ${MAX_WHOLE_LENGTH / 1024 / 1024} MiB, more than can be masked.`,
    'Read it with reveal_secrets, which asks the user.',
  );
}
