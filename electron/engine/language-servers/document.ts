import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Position } from 'vscode-languageserver-protocol';
import { countUpTo, lineStartsOf } from '@/code-index/language-kit/offsets';
import { stampOf } from '@/code-index/walk';
import { decodeText } from '@/platform/files/text-files';

const MAX_BYTES = 5 * 2 ** 20;

/** A file as a server is given it: with no byte order mark and only LF, on which servers count positions alike. */
export class Document {
  readonly uri: string;
  readonly text: string;
  readonly hash: string;
  private readonly lineStarts: number[];

  constructor(
    root: string,
    readonly path: string,
    bytes: Buffer,
    readonly stamp?: string,
  ) {
    this.uri = pathToFileURL(resolve(root, path)).href;
    // TypeScript takes these for line ends, and the protocol does not.
    this.text = decodeText(bytes).replace(/[\u2028\u2029]/g, ' ');
    this.hash = hash('sha256', bytes);
    this.lineStarts = lineStartsOf(this.text);
  }

  /** Undefined for what has gone, is no plain file or is too large. */
  static read(root: string, path: string): Document | undefined {
    const state = stampOf('', resolve(root, path));
    try {
      if (state && state.size <= MAX_BYTES)
        return new Document(root, path, readFileSync(resolve(root, path)), state.stamp);
    } catch {
      // It has just gone, or may not be read.
    }
    return undefined;
  }

  offsetAt({ line, character }: Position): number {
    const { lineStarts, text } = this;
    return Math.min((lineStarts[line] ?? text.length) + character, (lineStarts[line + 1] ?? text.length + 1) - 1);
  }

  positionAt(offset: number): Position {
    const line = countUpTo(this.lineStarts, offset) - 1;
    return { line, character: offset - (this.lineStarts[line] ?? 0) };
  }
}
