import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The data folder of a process that has none of the variables that move it. */
export function defaultDataFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Deckhand');
  if (process.platform === 'win32') return join(homedir(), 'AppData', 'Local', 'Deckhand');
  return join(homedir(), '.local', 'share', 'deckhand');
}

export function dataFolder(): string {
  const { DECKHAND_HOME, XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  if (DECKHAND_HOME) return resolve(DECKHAND_HOME);
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'Deckhand');
  if (process.platform === 'linux' && XDG_DATA_HOME) return join(XDG_DATA_HOME, 'deckhand');
  return defaultDataFolder();
}

export function dataPath(...segments: string[]): string {
  return join(dataFolder(), ...segments);
}

/** Creates the folder that will hold `file`, readable by this user alone. */
export function ensurePrivateParent(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
}

export function expandHome(path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

export const endsInSeparator = (path: string): boolean => path.endsWith('/') || path.endsWith(sep);

/** Undefined for a URL that names no file on this system, such as one without a drive on Windows. */
export function pathOfFileUrl(url: string): string | undefined {
  try {
    return fileURLToPath(url);
  } catch {
    return undefined;
  }
}

/** Whether `path` is `folder` or lies under it. Links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** `folder`, then each folder above it. */
export function* ancestors(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}

/** `path` relative to `root`, with forward slashes on every system. */
export function relativePosix(root: string, path: string): string {
  return relative(root, path).split(sep).join('/');
}
