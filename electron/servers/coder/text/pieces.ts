import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { withoutBom } from '@/platform/files/text-files';
import { codecFor, UTF8 } from './encodings';
import { withLf } from './lines';

const chunk = Buffer.allocUnsafe(1024 * 1024);

export interface TextSource {
  path: string;
  location: string;
  encoding?: string;
}

export interface Piece {
  text: string;
  /** What it was decoded from, unless that is UTF-8. */
  bytes?: Buffer;
}

/** A file's text with LF line ends, in pieces, so that its size costs no memory and holds up no other call. */
export async function* pieces({ path, location, encoding }: TextSource, signal: AbortSignal): AsyncGenerator<Piece> {
  const file = openSync(location, 'r');
  try {
    const start = Buffer.allocUnsafe(8000);
    const codec = await codecFor(path, start.subarray(0, readSync(file, start, 0, start.length, 0)), encoding);
    const decoder = codec.decoder();
    let heldBack = '';
    for (let position = 0, size; (size = readSync(file, chunk, 0, chunk.length, position)) > 0; position += size) {
      const bytes = chunk.subarray(0, size);
      const decoded = decoder.write(bytes);
      const text = heldBack + (position === 0 ? withoutBom(decoded) : decoded);
      heldBack = text.endsWith('\r') ? '\r' : '';
      yield {
        text: withLf(heldBack ? text.slice(0, -1) : text),
        bytes: codec === UTF8 ? undefined : Buffer.from(bytes),
      };
      if (size === chunk.length) await nextTurn(undefined, { signal });
    }
    const text = heldBack + (decoder.end() ?? '');
    if (text) yield { text };
  } finally {
    closeSync(file);
  }
}
