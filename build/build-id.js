import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './aliases.js';

const sources = ['electron', 'shared'].flatMap((folder) =>
  readdirSync(join(projectRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => join(folder, path)),
);

/** A server talks only to an engine with the same one. A version number would not tell two checkouts apart. */
export const BUILD_ID = [...sources.sort(), 'package.json', 'package-lock.json']
  .reduce((hash, path) => hash.update(readFileSync(join(projectRoot, path))), createHash('sha256'))
  .digest('hex');
