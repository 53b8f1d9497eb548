import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './aliases.js';

// Of each package that is not bundled, what is loaded beside its manifest on this system.

const system = `${process.platform}-${process.arch}`;

/** Loaded by Electron's main process as well as by the servers. */
export const APP_PACKAGES = {
  'fs-native-extensions': ['index.js', 'binding.js', `prebuilds/${system}/fs-native-extensions.node`],
  'which-runtime': ['index.js'],
  'require-addon': ['lib/node.js'],
  'bare-addon-resolve': ['index.js', 'lib'],
  'bare-host-parser': ['index.js', 'lib'],
  'bare-module-resolve': ['index.js', 'lib'],
  'bare-semver': ['index.js', 'lib'],
};

const SQLITE_12_BINARY = 'build/Release/better_sqlite3.node';
const SQLITE_12 = {
  'better-sqlite3': ['lib', SQLITE_12_BINARY],
  bindings: ['bindings.js'],
  'file-uri-to-path': ['index.js'],
};
const SQLITE_13 = { 'better-sqlite3-napi': ['lib', `prebuilds/${system}.node`] };

/** Those that `electron/platform/storage/sqlite-library.ts` can come to use with this Node. */
function sqlitePackages() {
  if (Number(process.versions.napi) < 10) return SQLITE_12;
  const has12 = existsSync(join(projectRoot, 'node_modules', 'better-sqlite3', SQLITE_12_BINARY));
  // Version 12 steps in where glibc is too old for 13.
  return { ...SQLITE_13, ...(process.platform === 'linux' && has12 && SQLITE_12) };
}

/** @returns {Record<string, string[]>} */
export const runtimePackages = () => ({
  ...APP_PACKAGES,
  ...sqlitePackages(),
  keytar: ['lib', `prebuilds/${system}`],
  '@vscode/ripgrep': ['lib/index.js'],
  [`@vscode/ripgrep-${system}`]: ['bin'],
});
