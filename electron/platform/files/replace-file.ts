// The one way to change a file that others may be writing too. No system has "replace if unchanged", so the new
// file is swapped with the old one, which can then be examined at leisure and put back.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { systemCodeOf } from '@shared/errors';
import type { Holding } from './holding';
import { create, moveToFreeName, type NewContent, overwrite, unless, type Witness } from './in-place';
import { printOf } from './late-writes';
import { nativeFiles } from './native';
import { identityOf, withOpenFile } from './open-file';
import { giveTraits, traitsOf } from './traits';
import { renamePatiently } from './windows-files';

export interface FileUpdate {
  /** A real path. */
  location: string;
  /** Undefined if there must be no file. */
  expected: Buffer | undefined;
  /** Undefined deletes it. */
  next: NewContent | undefined;
}

/** Makes an update visible. False if somebody else got there first; then the file is as they left it. */
export type Publish = (witness?: Witness) => boolean;

type Replacement = FileUpdate & { expected: Buffer; next: NewContent };

const statsOf = (location: string): fs.Stats | undefined => fs.lstatSync(location, { throwIfNoEntry: false });
const contentOf = (location: string): Buffer | undefined =>
  statsOf(location)?.isFile() ? fs.readFileSync(location) : undefined;

/** Returns whether the copy in `slot` could be made to differ from the file in nothing but its content. */
function stage({ location, next }: Replacement, slot: string, mode: number): boolean {
  // On macOS an access control list is no extended attribute, and only the system's own copying reaches it.
  if (process.platform === 'darwin') execFileSync('/bin/cp', ['-p', location, slot]);
  const traits = withOpenFile(location, 'r', traitsOf);
  function fill(file: number): boolean {
    fs.writeFileSync(file, next.bytes);
    if (!giveTraits(file, traits, next.mode ?? mode)) return false;
    fs.fdatasyncSync(file);
    return true;
  }
  return withOpenFile(slot, 'w', fill, 0o600);
}

/** In this order a watcher hears that the file has gone and then that it has come, and not the reverse. */
const swap = (location: string, slot: string): void => nativeFiles()?.swapSync(location, slot);

function swapIn(holding: Holding, update: Replacement, slot: string, mode: number, witness?: Witness): boolean {
  const { location, expected, next } = update;
  const staged = identityOf(slot, { withTime: false });
  const note = { slot, location, known: printOf(expected), successor: printOf(next.bytes) };
  holding.announce({ ...note, staged });
  witness?.(identityOf(slot));
  try {
    swap(location, slot);
  } catch (error) {
    // Network disks cannot swap, and nothing can swap with a mount point.
    return systemCodeOf(error) !== 'ENOENT' && overwrite(location, expected, next, witness);
  }

  const [seenAs, displaced] = [identityOf(slot), statsOf(slot)?.mode === mode ? contentOf(slot) : undefined];
  if (displaced?.equals(expected)) {
    holding.watch(note, seenAs);
    return true;
  }
  // What was only added at the end is added to the new file, as it would have been a moment later.
  if (expected.length > 0 && displaced?.subarray(0, expected.length).equals(expected)) {
    holding.watch(note);
    return true;
  }
  const theirs = contentOf(slot);
  if (!unless(['ENOENT'], () => swap(location, slot))) holding.watch(note);
  else if (identityOf(slot, { withTime: false }) === staged) {
    holding.watch({ slot, location, known: note.successor, successor: theirs && printOf(theirs) });
  } else {
    // A second save had already replaced ours. It is the newest, so it stays.
    swap(location, slot);
    holding.watch(note);
  }
  return false;
}

function prepareReplacement(holding: Holding, update: Replacement): Publish {
  const { location, expected, next } = update;
  const stats = statsOf(location);
  if (!stats?.isFile()) return () => false;
  // A swap would get past a read-only mode.
  fs.accessSync(location, fs.constants.W_OK);
  // A swap would part a file from its hard links. Windows has none, but can keep other writers out instead.
  const canSwap = stats.nlink === 1 && process.platform !== 'win32' && nativeFiles();
  const slot = canSwap && holding.newSlot();
  let isStaged = false;
  if (slot && !unless(['ENOENT'], () => void (isStaged = stage(update, slot, stats.mode & 0o7777)))) return () => false;
  return (witness) =>
    slot && isStaged
      ? swapIn(holding, update, slot, stats.mode, witness)
      : overwrite(location, expected, next, witness);
}

function remove(holding: Holding, location: string, expected: Buffer, witness?: Witness): boolean {
  const slot = statsOf(location)?.nlink === 1 && holding.newSlot();
  const note = slot && { slot, location, known: printOf(expected) };
  if (note) holding.announce(note);
  witness?.(undefined);
  if (!note || !unless(['EXDEV', 'ENOENT'], () => renamePatiently(location, slot))) {
    return contentOf(location)?.equals(expected) === true && unless(['ENOENT'], () => fs.unlinkSync(location));
  }
  const seenAs = identityOf(slot);
  const isUnchanged = contentOf(slot)?.equals(expected);
  if (!isUnchanged && moveToFreeName(slot, location)) return false;
  holding.watch(note, isUnchanged ? seenAs : undefined);
  return true;
}

/** Does the slow part of an update, which nobody sees. A replaced file keeps its owner, permissions and attributes. */
export function prepareUpdate(holding: Holding, { location, expected, next }: FileUpdate): Publish {
  if (expected && next) return prepareReplacement(holding, { location, expected, next });
  if (expected) return (witness) => remove(holding, location, expected, witness);
  return (witness) => (next ? create(location, next, witness) : !statsOf(location));
}
