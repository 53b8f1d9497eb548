import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { projectRoot } from '../aliases.js';
import { bundledFiles, NOTICES_FILE, noticesOf } from '../notices.js';

const dist = join(projectRoot, 'dist');
const stamp = join(dist, '.built');

// Given --global and a git URL, npm passes the flag on to the install that should fetch the build's tools.
if (process.env.npm_config_global && !existsSync(join(projectRoot, 'node_modules', 'rolldown'))) {
  console.error('npm cannot build Deckhand during a global install. Run `npm pack URL`, then install that file.');
  process.exit(1);
}

function isStale() {
  const builtAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const folders = ['electron', 'renderer', 'shared', 'build'].map((folder) => join(projectRoot, folder));
  const sources = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const manifests = ['package.json', 'package-lock.json'].map((name) => join(projectRoot, name));
  return [...folders, ...sources, ...manifests].some((path) => statSync(path).mtimeMs > builtAt);
}

if (!process.argv.includes('--if-stale') || isStale()) {
  const startedAt = new Date();
  const [rolldown, vite, { bundles }, { wasmFiles }] = await Promise.all([
    import('rolldown'),
    import('vite'),
    import('../bundles.js'),
    import('../grammars.js'),
  ]);
  rmSync(dist, { recursive: true, force: true });
  const results = await Promise.all([
    rolldown.build(bundles),
    vite.build({ configFile: join(projectRoot, 'build', 'vite.config.js') }),
  ]);
  cpSync(join(projectRoot, 'build', 'icons'), join(dist, 'desktop', 'icons'), { recursive: true });
  const wasm = wasmFiles.map((file) => join(projectRoot, 'node_modules', file));
  for (const file of wasm) cpSync(file, join(dist, 'wasm', basename(file)));
  writeFileSync(join(dist, NOTICES_FILE), noticesOf([...bundledFiles(results), ...wasm]));
  const { bin, name, productName, version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  // What `npm start` hands to Electron. A `main` in our own manifest would put the desktop bundle in the npm package.
  writeFileSync(
    join(dist, 'desktop', 'package.json'),
    JSON.stringify({ name, productName, version, main: 'main.cjs' }),
  );
  for (const command of Object.values(bin)) chmodSync(join(projectRoot, command), 0o755);
  writeFileSync(stamp, '');
  utimesSync(stamp, startedAt, startedAt);
}
