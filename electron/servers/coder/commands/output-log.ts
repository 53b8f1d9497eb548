import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { findSecrets } from '@shared/mask-secrets';
import { maskSpans, type Span } from '@shared/secret-spans';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';

const KEPT_START_BYTES = 32 * 1024 * 1024;
const KEPT_END_BYTES = 256 * 1024;
const PAGE_BYTES = 16_000;
/** More than the longest secret that a rule finds. */
const MASK_MARGIN_BYTES = 20_000;

export interface Excerpt {
  text: string;
  /** The offset of the first byte that was left out, if any was. */
  omittedFrom?: number;
}

/** Deleted while open, so the system frees it however this process ends. */
function openScratchFile(): number {
  const path = dataPath(`output-${randomUUID()}`);
  ensurePrivateParent(path);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}

/** The length of `bytes` without a last UTF-8 character that is incomplete. */
function wholeLength(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back += 1) {
    const byte = bytes.readUInt8(bytes.length - back);
    if (byte < 0x80) break;
    if (byte >= 0xc0) return Math.clz32(~byte << 24) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** Colour codes are noise, and JSON spells each other control character with six. */
function decode(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString()).replace(/(?![\t\n\r])\p{Cc}/gu, '·');
}

/** One stream of a command, of any length: its start is kept on disk and its end in memory. */
export class OutputLog {
  length = 0;
  /** Until then, the last character may be only half there. */
  ended = false;
  diskBytes = 0;
  private file: number | undefined;
  private diskFailed = false;
  /** Holds the byte at offset `n` at `n % KEPT_END_BYTES`. */
  private ring: Buffer | undefined;

  /** `isMasked`: its pages are shown without secrets. */
  constructor(private readonly isMasked = false) {}

  append(chunk: Buffer): void {
    const ring = (this.ring ??= Buffer.allocUnsafeSlow(KEPT_END_BYTES));
    for (let done = 0; done < chunk.length;) {
      const copied = chunk.copy(ring, this.length % KEPT_END_BYTES, done);
      done += copied;
      this.length += copied;
      if (this.length % KEPT_END_BYTES === 0) this.save(ring);
    }
  }

  private save(block: Buffer): void {
    if (this.diskFailed || this.diskBytes >= KEPT_START_BYTES) return;
    try {
      const written = writeSync((this.file ??= openScratchFile()), block);
      this.diskBytes += written;
      this.diskFailed = written < block.length;
    } catch {
      // A full disk costs the middle of the output, not the command.
      this.diskFailed = true;
    }
  }

  private get ringStart(): number {
    return Math.max(0, this.length - KEPT_END_BYTES);
  }

  /** How much was too far from both ends to be kept. */
  get droppedBytes(): number {
    return Math.max(0, this.ringStart - this.diskBytes);
  }

  /** Up to `count` bytes from `offset`, fewer where the kept ones end. */
  private bytes(offset: number, count: number): Buffer {
    const end = offset >= this.ringStart || this.droppedBytes === 0 ? this.length : this.diskBytes;
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(count, end - offset)));
    let done = 0;
    if (offset < this.ringStart && this.file !== undefined) done = readSync(this.file, bytes, 0, bytes.length, offset);
    while (done < bytes.length && this.ring) done += this.ring.copy(bytes, done, (offset + done) % KEPT_END_BYTES);
    return bytes;
  }

  /** The first kept offset at or after `offset`. */
  private keptFrom(offset: number): number {
    return offset < this.diskBytes ? offset : Math.max(offset, this.ringStart);
  }

  /** Whole characters from `offset` on; `start` is later if the bytes there were dropped. */
  page(offset: number, count = PAGE_BYTES): { text: string; start: number; end: number } {
    const start = Math.min(this.keptFrom(offset), this.length);
    const bytes = this.bytes(start, count);
    const reached = start + bytes.length;
    const nothingFollows = reached === this.length ? this.ended : bytes.length < count;
    const length = nothingFollows ? bytes.length : wholeLength(bytes);
    const [text, end] = [decode(bytes.subarray(0, length)), start + length];
    return { text: this.isMasked && text ? this.masked(text, start, end) : text, start, end };
  }

  /** Judges a page together with what is around it, so that no cut shows a part of a secret. */
  private masked(text: string, start: number, end: number): string {
    const from = this.keptFrom(Math.max(0, start - MASK_MARGIN_BYTES));
    const lead = decode(this.bytes(from, start - from));
    const trail = this.keptFrom(end) === end ? decode(this.bytes(end, MASK_MARGIN_BYTES)) : '';
    const spans = findSecrets(lead + text + trail)
      .map(([first, last]): Span => [Math.max(0, first - lead.length), Math.min(text.length, last - lead.length)])
      .filter(([first, last]) => first < last);
    return maskSpans(text, spans).text;
  }

  /** Everything from `offset` on if it fits in `budget` bytes, else its head and tail. */
  excerpt(offset: number, budget: number): Excerpt & { end: number } {
    if (this.length - offset <= budget) return this.page(offset, budget);
    const headBytes = this.keptFrom(offset) === offset ? Math.floor(budget / 3) : 0;
    const toLineEnd = this.bytes(offset, headBytes).lastIndexOf('\n') + 1;
    const head = this.page(offset, toLineEnd > headBytes / 2 ? toLineEnd : headBytes);
    const omittedFrom = headBytes ? head.end : offset;

    const earliest = this.length - (budget - headBytes);
    const lead = this.bytes(earliest, 500);
    const skipped = lead.indexOf('\n') + 1 || lead.findIndex((byte) => (byte & 0xc0) !== 0x80);
    const tail = this.page(earliest + Math.max(0, skipped), budget);
    const marker = `\n[… ${tail.start - omittedFrom} bytes omitted from offset ${omittedFrom} …]\n`;
    return { text: head.text + marker + tail.text, omittedFrom, end: tail.end };
  }

  /** All that is kept from `offset` on, exactly as it was printed. */
  text(offset = 0): string {
    const start = this.bytes(this.keptFrom(offset), Infinity).toString();
    const hasGap = offset < this.diskBytes && this.droppedBytes > 0;
    return hasGap ? `${start}\n${this.bytes(this.ringStart, Infinity)}` : start;
  }

  discard(): void {
    if (this.file !== undefined) closeSync(this.file);
    Object.assign(this, { file: undefined, diskBytes: 0, diskFailed: true });
  }
}
