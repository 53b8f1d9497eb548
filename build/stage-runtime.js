import { createHash } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { projectRoot } from './aliases.js';
import { runtimePackages } from './native-packages.js';
import { NOTICES_FILE, noticesOf } from './notices.js';

function nodeLicence() {
  // Beside the binary on Windows, above it in the other archives, and with the manuals in a Debian package.
  const places = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE'];
  const licence = places.map((path) => join(dirname(process.execPath), path)).find((path) => existsSync(path));
  const isLinked = Object.entries(process.config.variables).some(
    ([name, on]) => name.startsWith('node_shared') && on === true,
  );
  if (licence && !isLinked) return readFileSync(licence, 'utf8');
  const fault = isLinked ? 'needs shared libraries that users do not have' : 'has no licence file beside it';
  throw new Error(`${process.execPath} ${fault}. Build the packages with a Node from nodejs.org.`);
}

/** @param {string} folder */
function digestOf(folder) {
  const hash = createHash('sha256');
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (statSync(join(folder, name)).isFile()) hash.update(name).update(readFileSync(join(folder, name)));
  }
  return hash.digest('hex').slice(0, 12);
}

/**
 * Gathers all that the servers need into `folder`: the Node that runs this, which is the one that installed the
 * native modules, those modules, and the files of the npm package.
 * @param {string} folder
 */
export function stageRuntime(folder) {
  const nodeNotice = `Node.js ${process.version}\n\n${nodeLicence()}`;
  const { files, version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const packages = runtimePackages();
  const packageFiles = Object.entries(packages).flatMap(([name, paths]) =>
    ['package.json', ...paths].map((path) => join('node_modules', name, path)),
  );
  rmSync(folder, { recursive: true, force: true });
  for (const path of ['LICENSE', ...files, ...packageFiles]) {
    cpSync(join(projectRoot, path), join(folder, path), { recursive: true, dereference: true });
  }
  cpSync(process.execPath, join(folder, process.platform === 'win32' ? 'node.exe' : 'node'), { dereference: true });

  const manifests = Object.keys(packages).map((name) => join(projectRoot, 'node_modules', name, 'package.json'));
  appendFileSync(join(folder, 'dist', NOTICES_FILE), `\n${noticesOf(manifests)}\n${nodeNotice}`);
  writeFileSync(join(folder, 'runtime-id'), `${version}-${digestOf(folder)}`);
}
