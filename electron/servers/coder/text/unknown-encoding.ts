// A file that is not UTF-8 can be edited without its encoding, because all common ones agree on ASCII. But in Shift-JIS,
// GBK, Big5, GB18030 and ISO-2022, a byte that looks like ASCII can also be a part of another character.

import { DeckhandError } from '@shared/errors';
import type { Span } from '@shared/secret-spans';

/** Bytes that are not UTF-8 stand in the text as unpaired surrogates, which no real text holds. */
const FOREIGN_BYTE = 0xdc00;
const FOREIGN_PAIR = /^[\udc00-\udcff]{2}$/;

/* oxlint-disable no-control-regex */
/** ISO-2022 text is seven-bit, so it passes for UTF-8 but for the sequences that switch to wide characters. */
export const isIso2022 = (text: string): boolean =>
  text.includes('\x1b$') && /\x1b\$[@-B()]/.test(text) && !/\P{ASCII}/u.test(text);

const POSSIBLE_PARTS = new RegExp(
  [
    /(?<=[\udc81-\udcfe])[@-~]/,
    // The four-byte characters of GB18030.
    /(?<=[\udc81-\udcfe])\d(?=[\udc81-\udcfe]\d)|(?<=[\udc81-\udcfe]\d[\udc81-\udcfe])\d/,
    /\x1b\$\)[A-Z]|\x0e[^\x0f\n]*\x0f?/,
    /\x1b(?:\$\(?[@-Z]|\(I)[^\x1b\n]*|\x1b\([BJ]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/* oxlint-enable no-control-regex */

const shift = (by: number) => (character: string) => String.fromCharCode(character.charCodeAt(0) + by);

export const decodeUnknown = (bytes: Buffer): string =>
  bytes.toString('latin1').replace(/[\x80-\xff]/g, shift(FOREIGN_BYTE));

export function encodeUnknown(path: string, text: string): Buffer {
  if (/[^\p{ASCII}\udc80-\udcff]/u.test(text)) throw encodingRequired(path, 'the new text is not plain ASCII');
  return Buffer.from(text.replace(/[\udc80-\udcff]/g, shift(-FOREIGN_BYTE)), 'latin1');
}

export function encodingRequired(path: string, problem: string): DeckhandError {
  return new DeckhandError(
    'encoding_required',
    `${path} is not UTF-8, and ${problem}.`,
    "Pass the file's encoding, such as windows-1252, shift_jis or gbk, both to read_files and here.",
  );
}

/** The other way to read `text`: every ASCII byte that could belong to a wide character is a foreign one too. */
export const asWideText = (text: string): string =>
  text.replace(POSSIBLE_PARTS, (part) => part.replace(/[^\udc80-\udcff]/g, shift(FOREIGN_BYTE)));

/** Whether a span of the result of `asWideText` could start or end inside a character. */
export const cutsCharacter = (wide: string, span: Span): boolean =>
  span.some((offset) => offset > 0 && FOREIGN_PAIR.test(wide.slice(offset - 1, offset + 1)));
