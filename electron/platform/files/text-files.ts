import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import { retryWhileOpen } from './windows-files';

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

/** A file's text for reading only: UTF-8, or UTF-16 with a byte order mark, with every line ending in LF. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** The exact text of a file that we may write back, BOM included; undefined if there is no such file. */
export function readExactText(path: string): string | undefined {
  try {
    return strictUtf8.decode(fs.readFileSync(path));
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === 'ENOENT') return undefined;
    if (code === 'EISDIR') {
      throw new DeckhandError('not_a_file', `${path} is a folder, not a file.`, 'Move it away, then try again.');
    }
    if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new DeckhandError('not_utf8', `${path} is not UTF-8 text.`, 'Save it as UTF-8, then try again.');
  }
}

/** The file that a write to `path` should replace, so that a symlinked dotfile stays a link. */
export function writeTarget(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  try {
    return fs.realpathSync(path);
  } catch {
    throw new DeckhandError('broken_link', `${path} is a link that leads nowhere.`, 'Repair or delete the link.');
  }
}

export function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH';
  }
}

/** Deletes the staged files of writers that were killed. */
function clearLeftovers(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const pid = Number(/\.deckhand-(\d+)\.tmp$/.exec(name)?.[1]);
    if (pid && (pid === process.pid || hasEnded(pid))) fs.rmSync(join(folder, name), { force: true });
  }
}

function keepOwner(path: string, { uid, gid }: fs.Stats): void {
  try {
    fs.chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}

/**
 * Replaces one of Deckhand's own files in one step. A file that others may write goes through `replaceText`.
 * `write-file-atomic` will not do: on a nearly full disk it takes a short write for a whole one.
 */
export function writeTextAtomically(path: string, text: string, mode?: number): void {
  const target = writeTarget(path);
  const folder = dirname(target);
  fs.mkdirSync(folder, { recursive: true });
  clearLeftovers(folder);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  const newMode = mode ?? old?.mode;
  const staged = join(folder, `.${basename(target)}.deckhand-${process.pid}.tmp`);
  try {
    fs.writeFileSync(staged, text, { flag: 'wx', mode: newMode, flush: true });
    if (old) keepOwner(staged, old);
    if (newMode !== undefined) fs.chmodSync(staged, newMode);
    retryWhileOpen(() => fs.renameSync(staged, target));
  } catch (error) {
    fs.rmSync(staged, { force: true });
    throw error;
  }
}
