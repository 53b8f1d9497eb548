import { isUtf8 } from 'node:buffer';
import { DeckhandError } from '@shared/errors';
import { withoutBom } from '@/platform/files/text-files';
import { type Codec, codecFor, decode, UTF8 } from '../text/encodings';
import { decodeUnknown, encodeUnknown, isIso2022 } from '../text/unknown-encoding';
import { MAX_FILE_BYTES, tooLarge } from './steps';

/** A file's text, and the way back to bytes that leaves every untouched one as it was. */
export interface TextFile {
  text: string;
  /** Undefined if the file is not UTF-8, and nothing says what it is. */
  codec?: Codec;
  encode(text: string): Buffer;
}

export async function openText(path: string, bytes: Buffer, encoding?: string): Promise<TextFile> {
  const codec = await codecFor(path, bytes, encoding);
  const whole = codec === UTF8 && !isUtf8(bytes) ? undefined : decode(codec, bytes);
  if (whole === undefined || (codec === UTF8 && !encoding && isIso2022(whole))) {
    return { text: decodeUnknown(bytes), encode: (text) => encodeUnknown(path, text) };
  }
  if (codec !== UTF8 && bytes.length > 0 && !codec.encode(whole).equals(bytes)) {
    throw new DeckhandError(
      'invalid_encoding',
      `${path} would not stay the same when saved as ${codec.name}.`,
      'Pass the encoding that the file really has.',
    );
  }
  const bom = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return {
    text: withoutBom(whole),
    codec,
    encode(text) {
      const content = bom && !text.startsWith(bom) ? bom + text : text;
      const encoded = codec.encode(content);
      if (encoded.length > MAX_FILE_BYTES) throw tooLarge(path);
      if (decode(codec, encoded) === content) return encoded;
      throw new DeckhandError(
        'invalid_replacement',
        `The new text of ${path} holds characters that ${codec.name} cannot store.`,
        'Leave them out, or write them as escapes.',
      );
    },
  };
}
