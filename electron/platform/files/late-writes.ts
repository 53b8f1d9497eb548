// A program that opened a file just before we replaced it writes into the old one. This brings that write over.
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../text/sha256';
import { create, overwrite, unless } from './in-place';
import { readWhole, withOpenFile } from './open-file';
import { dataPath } from './paths';
import { traitsOf } from './traits';

/** Stands for a content, in little space. */
export interface Print {
  size: number;
  hash: string;
}

export const printOf = (bytes: Buffer): Print => ({ size: bytes.length, hash: sha256(bytes) });

const startsWith = (bytes: Buffer, { size, hash }: Print): boolean => sha256(bytes.subarray(0, size)) === hash;
const matches = (bytes: Buffer, print?: Print): boolean => bytes.length === print?.size && startsWith(bytes, print);

/** A file that has been taken from its place. */
export interface Displaced {
  location: string;
  /** What it held, as far as we have accounted for. */
  known: Print;
  /** What we left in its place. */
  successor?: Print | undefined;
}

/** A save that could be put nowhere, since the file has changed again. */
export interface Rescue {
  location: string;
  copy: string;
}

export type OnRescue = (saved: Rescue) => void;

function rescue(location: string, bytes: Buffer): Rescue {
  fs.mkdirSync(dataPath('rescued'), { recursive: true, mode: 0o700 });
  const copy = join(
    fs.mkdtempSync(dataPath('rescued', `${new Date().toISOString().slice(0, 10)}-`)),
    basename(location),
  );
  fs.writeFileSync(copy, bytes, { mode: 0o600, flush: true });
  return { location, copy };
}

/** Gives the write the effect that it would have had a moment later. */
function carry(file: number, bytes: Buffer, displaced: Displaced): boolean {
  const { location, known, successor } = displaced;
  if (fs.realpathSync.native(dirname(location)) !== dirname(location)) return false;
  const stats = fs.lstatSync(location, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) return false;
  const present = stats && fs.readFileSync(location);
  const isOurs = present !== undefined && (matches(present, successor) || matches(present, known));
  if (present && startsWith(bytes, known) && (known.size > 0 || !isOurs)) {
    fs.appendFileSync(location, bytes.subarray(known.size));
    return true;
  }
  const content = { bytes, mode: fs.fstatSync(file).mode & 0o7777, traits: traitsOf(file) };
  if (!(present ? isOurs && overwrite(location, present, { bytes }) : create(location, content))) return false;
  displaced.successor = printOf(bytes);
  return true;
}

/** Brings over what has been written to the displaced `file`, and notes in `displaced` that it has. */
export function carryLateWrite(file: string | number, displaced: Displaced, onRescue: OnRescue): boolean {
  if (typeof file === 'string') return withOpenFile(file, 'r', (open) => carryLateWrite(open, displaced, onRescue));
  const bytes = readWhole(file);
  if (matches(bytes, displaced.known)) return false;
  const isCarried = unless(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'], () => carry(file, bytes, displaced));
  if (!isCarried && bytes.length > 0) onRescue(rescue(displaced.location, bytes));
  displaced.known = printOf(bytes);
  return true;
}
