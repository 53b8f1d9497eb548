import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { DeckhandError, messageOf } from '@shared/errors';
import { dataPath } from '../files/paths';
import { renamePatiently } from '../files/windows-files';
import { CURRENT_LINK, programsIn, RUNTIME_ID_FILE, type Runtime } from './runtime';

/** A server that a client started before an update still loads code from the copy it started in. */
const KEEP_REPLACED_MS = 14 * 24 * 60 * 60 * 1000;

/** Copies bytes and modes alone, since a native copy on macOS would take the download's quarantine mark along. */
function copyFolder(source: string, target: string): void {
  mkdirSync(target);
  for (const name of readdirSync(source)) {
    const [from, to] = [join(source, name), join(target, name)];
    const stats = statSync(from);
    if (stats.isDirectory()) copyFolder(from, to);
    else writeFileSync(to, readFileSync(from), { mode: stats.mode | 0o200, flush: true });
  }
}

function remove(path: string): void {
  // Electron's `rmSync` takes a junction for a folder, and deletes the files that it leads to.
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
  else rmSync(path, { recursive: true, force: true, maxRetries: 5 });
}

function ensureCopy(source: string, copy: string): void {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' });
  if (files.every((file) => existsSync(join(copy, file)))) return;
  const unfinished = `${copy}.part`;
  remove(unfinished);
  copyFolder(source, unfinished);
  remove(copy);
  renamePatiently(unfinished, copy);
}

function pointAt(link: string, copy: string): void {
  if (existsSync(link)) {
    if (realpathSync.native(link) === copy) return;
    // The time of a replaced copy is when it was replaced.
    utimesSync(link, new Date(), new Date());
  }
  const next = `${link}.next`;
  remove(next);
  // A junction needs no privilege on Windows, but cannot be renamed over another.
  symlinkSync(copy, next, 'junction');
  if (process.platform === 'win32') remove(link);
  renamePatiently(next, link);
}

function removeOldCopies(folder: string, inUse: string): void {
  for (const name of readdirSync(folder).filter((each) => each !== inUse && each !== CURRENT_LINK)) {
    try {
      if (Date.now() - statSync(join(folder, name)).mtimeMs > KEEP_REPLACED_MS) remove(join(folder, name));
    } catch {
      // Windows keeps the files of a running program. The next start tries again.
    }
  }
}

/**
 * Copies the servers that a desktop package carries into the data folder, and makes that copy the current one.
 * The package's own path is no use to a client: an AppImage is mounted anew at each start, macOS runs a download
 * from a random folder, and the Windows installer ends every process under the folder that it updates.
 */
export function installRuntime(source: string): Pick<Runtime, 'node' | 'programs'> {
  try {
    mkdirSync(dataPath('runtime'), { recursive: true, mode: 0o700 });
    const folder = realpathSync.native(dataPath('runtime'));
    const id = readFileSync(join(source, RUNTIME_ID_FILE), 'utf8');
    const copy = join(folder, id);
    ensureCopy(source, copy);
    pointAt(join(folder, CURRENT_LINK), copy);
    removeOldCopies(folder, id);
    return programsIn(copy);
  } catch (error) {
    throw new DeckhandError(
      'RUNTIME_NOT_INSTALLED',
      `The servers could not be copied to ${dataPath('runtime')}: ${messageOf(error)}`,
      'Check that the disk has 200 MB free and that you may write there, then start Deckhand again.',
    );
  }
}
