import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { relativePosix } from '@/platform/files/paths';
import { isSecretFile } from '@/platform/secrets/secret-files';

function statsOf(location: string) {
  try {
    return statSync(location, { bigint: true });
  } catch {
    return undefined;
  }
}

/** The root is listed for every read and seldom changes, while judging its names costs more than the read. */
let lastListing = { key: '', secret: [] as string[] };

function secretAmong(paths: string[]): string[] {
  const key = paths.join('\0');
  if (key !== lastListing.key) lastListing = { key, secret: paths.filter(isSecretFile) };
  return lastListing.secret;
}

function secretFilesIn(root: string, folder: string) {
  const prefix = folder === root ? '' : `${relativePosix(root, folder)}/`;
  try {
    const paths = readdirSync(folder).map((name) => prefix + name);
    return secretAmong(paths).map((path) => ({ path, stats: statsOf(join(root, path)) }));
  } catch {
    // A folder can be open to pass through, and closed to list.
    return [];
  }
}

/**
 * Gives the names that decide what is secret in a file: its own, the one it was asked for by, and those of links to it.
 * Nothing lists a file's links, so they are looked for in the root and, if it has hard links, beside it.
 */
export function fileNamer(root: string): (path: string, requestedPath?: string) => string[] {
  const inRoot = secretFilesIn(root, root);
  return (path, requestedPath) => {
    const location = join(root, path);
    const own = statsOf(location);
    const beside = own?.isFile() && own.nlink > 1 ? secretFilesIn(root, dirname(location)) : [];
    const links = [...inRoot, ...beside].filter(({ stats }) => own && stats?.ino === own.ino && stats.dev === own.dev);
    const requested = requestedPath ? relativePosix(root, resolve(root, requestedPath)) : path;
    return [...new Set([path, requested, ...links.map((link) => link.path)])];
  };
}
