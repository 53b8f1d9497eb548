import { StringDecoder } from 'node:string_decoder';
import { DeckhandError } from '@shared/errors';

type Utf16 = 'utf-16le' | 'utf-16be';

export function bomEncoding(bytes: Buffer): 'utf-8' | Utf16 | undefined {
  const start = bytes.toString('hex', 0, 4);
  if (start.startsWith('efbbbf')) return 'utf-8';
  if (start.startsWith('feff')) return 'utf-16be';
  // With two zeros after it, this is the mark of UTF-32.
  return start.startsWith('fffe') && start !== 'fffe0000' ? 'utf-16le' : undefined;
}

export const decodeUtf16 = (bytes: Buffer, encoding: Utf16): string => new TextDecoder(encoding).decode(bytes);

/** Git's test: a NUL near the start. */
export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, 8000).includes(0);

/** A BOM passes through both ways as the character U+FEFF. */
export interface Codec {
  name: string;
  decoder(): { write(bytes: Buffer): string; end(): string | undefined };
  encode(text: string): Buffer;
}

export const UTF8: Codec = { name: 'utf-8', decoder: () => new StringDecoder(), encode: (text) => Buffer.from(text) };

export function decode(codec: Codec, bytes: Buffer): string {
  const decoder = codec.decoder();
  return decoder.write(bytes) + (decoder.end() ?? '');
}

/** iconv-lite lacks this one. It has the characters of EUC-JP, in seven bits and between two switches. */
function iso2022Jp(name: string, toEucJp: Codec['encode']): Codec {
  const switched = (run: string): string =>
    `\x1b$B${run.replace(/./gs, (byte) => String.fromCharCode(byte.charCodeAt(0) - 0x80))}\x1b(B`;
  return {
    name,
    decoder() {
      const decoder = new TextDecoder('iso-2022-jp');
      return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
    },
    encode: (text) =>
      Buffer.from(
        toEucJp(text)
          .toString('latin1')
          .replace(/[\x80-\xff]+/g, switched),
        'latin1',
      ),
  };
}

/** The codec of a file that starts with `start`: its BOM, else the encoding asked for, else UTF-8. */
export async function codecFor(path: string, start: Buffer, requested: string | undefined): Promise<Codec> {
  const name = bomEncoding(start) ?? requested ?? 'utf-8';
  if (!/^utf.?(16|32)/i.test(name) && isBinary(start)) {
    throw new DeckhandError('binary_file', `${path} is not text.`, 'If it is UTF-16 without a BOM, pass its encoding.');
  }
  if (/^utf.?8(.sig)?$/i.test(name)) return UTF8;
  const { default: iconv } = await import('iconv-lite');
  if (/^iso.?2022.?jp$/i.test(name)) return iso2022Jp(name, (text) => Buffer.from(iconv.encode(text, 'euc-jp')));
  if (!iconv.encodingExists(name)) {
    throw new DeckhandError('invalid_encoding', `${name} is not a known encoding.`, 'Use one such as windows-1252.');
  }
  return {
    name,
    decoder: () => iconv.getDecoder(name, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, name, { addBOM: false })),
  };
}
