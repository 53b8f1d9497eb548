import { execSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../../build/aliases.js';

/** Kept between runs, since before Node 22.14 installing SQLite can take minutes. */
const prefix = join(projectRoot, '.cache', `installed-on-node-${process.versions.modules}`);

export const installedPackage = join(prefix, 'node_modules', 'deckhand');

/** Builds and packs the checkout, and installs the package as a user would. */
export function installPackage() {
  const npm = (words, cwd) => execSync(`npm ${words} --loglevel error`, { cwd, encoding: 'utf8' });
  mkdirSync(prefix, { recursive: true });
  rmSync(installedPackage, { recursive: true, force: true });
  rmSync(join(prefix, 'package-lock.json'), { force: true });
  writeFileSync(join(prefix, 'package.json'), JSON.stringify({ allowScripts: { 'better-sqlite3': true } }));
  const tarball = npm(`pack --pack-destination "${prefix}"`, projectRoot).trim().split('\n').at(-1);
  npm(`install --no-audit ./${tarball}`, prefix);
}
