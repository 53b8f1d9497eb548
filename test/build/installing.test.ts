import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { satisfies } from 'semver';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { builderConfig } from '../../build/electron-builder.js';

// `npm ci` must need no Python and no compiler. A machine that has them hides the fault, so the lock file is read.

const read = (path: string) => readFileSync(join(projectRoot, path), 'utf8');
const manifest = JSON.parse(read('package.json'));
const packages: Record<string, any> = JSON.parse(read('package-lock.json')).packages;
const pathsWhere = (holds: (entry: any, path: string) => unknown) =>
  Object.keys(packages).filter((path) => path && holds(packages[path], path));

/** The oldest release of each line that the README promises. */
const NODES = ['20.19.0', '22.12.0', '24.0.0', '26.0.0'];
const SYSTEMS = ['darwin', 'linux', 'win32'].flatMap((os) => ['arm64', 'x64'].map((cpu) => `${os}-${cpu}`));

/** The Nodes that a release has downloads for are in its .github/workflows/build.yml. Its `engines` names more. */
const SQLITE_DOWNLOADS: Record<string, number[]> = { '12.9.0': [20, 22, 23, 24, 25], '12.11.1': [22, 24, 25, 26] };

test('SQLite has a binary for each Node that cannot load version 13, and no install picks another release', () => {
  const { version } = packages['node_modules/better-sqlite3'];
  expect(SQLITE_DOWNLOADS[version]).toEqual(expect.arrayContaining([20, 22, 23]));
  expect(manifest.optionalDependencies['better-sqlite3']).toBe(version);
});

test('either SQLite may fail to install, as each does on some Node', () => {
  const entries = pathsWhere((_, path) => /\/better-sqlite3[^/]*$/.test(path) && !path.includes('@types'));
  expect(entries.map((path) => packages[path].optional)).toEqual([true, true]);
});

test('npm is told not to compile SQLite 13', () => {
  // `npm ci` asks only the lock file, and `npm install` drops the field from it. Put it back by hand.
  expect(packages['node_modules/better-sqlite3-napi'].gypfile).toBe(false);
});

const GRAMMARS = [
  '@tree-sitter-grammars/tree-sitter-kotlin',
  '@tree-sitter-grammars/tree-sitter-lua',
  'tree-sitter-c',
  'tree-sitter-scala',
];

test('no other package has an install script, or a binding.gyp that npm takes for one', () => {
  const runsScript = (entry: any, path: string) =>
    entry.hasInstallScript || (entry.gypfile !== false && existsSync(join(projectRoot, path, 'binding.gyp')));
  // Read the script of a new one before adding it: npm 10 runs them all, whatever `allowScripts` says.
  expect(pathsWhere((entry, path) => runsScript(entry, path) && !entry.os?.includes('darwin'))).toEqual(
    ['better-sqlite3', 'electron-winstaller', 'keytar', ...GRAMMARS].sort().map((name) => `node_modules/${name}`),
  );
});

test.each(['keytar', 'fs-native-extensions', ...GRAMMARS])('%s brings a binary for every system', (name) => {
  const folder = join(projectRoot, 'node_modules', name, 'prebuilds');
  expect(SYSTEMS.filter((system) => !existsSync(join(folder, system)))).toEqual([]);
});

test('the file extensions load on this Node, and no install picks another release', () => {
  // 1.6 asks for Node-API 10 without saying so in `engines`, and loading it crashes a Node before 22.14.
  const { status, signal } = spawnSync(process.execPath, ['-e', "require('fs-native-extensions')"], {
    cwd: projectRoot,
  });
  expect([status, signal]).toEqual([0, null]);
  expect(manifest.dependencies['fs-native-extensions']).toMatch(/^1\.5\.\d+$/);
});

test('a tool that has a package for each system has them all in the lock file, for every promised Node', () => {
  const forOneSystem = (entry: any) => entry?.os && entry.cpu;
  const binariesOf = (entry: any) =>
    Object.keys(entry.optionalDependencies ?? {})
      .map((name) => packages[`node_modules/${name}`])
      .filter(forOneSystem);
  const tools = pathsWhere((entry) => binariesOf(entry).length > 1);
  expect(tools).toContain('node_modules/rolldown');

  // npm leaves out, without a word, an optional package whose `engines` excludes the running Node.
  const gaps = tools.flatMap((tool) =>
    NODES.flatMap((node) => {
      const usable = binariesOf(packages[tool]).filter(({ engines }) => satisfies(node, engines?.node ?? '*'));
      const covered = usable.map(({ os, cpu }) => `${os}-${cpu}`);
      return SYSTEMS.filter((system) => !covered.includes(system)).map((system) => `${tool} ${system} ${node}`);
    }),
  );
  expect(gaps).toEqual([]);
  expect(NODES.filter((node) => !satisfies(node, manifest.engines.node))).toEqual([]);
});

test('the declared macOS is one that this Electron runs on', () => {
  // Ventura is macOS 13. When Electron drops it, raise the figure here, in build/ and in the docs.
  expect(read('node_modules/electron/README.md')).toContain('macOS (Ventura and up)');
  expect(builderConfig('', {}).mac?.minimumSystemVersion).toMatch(/^13\./);
});
