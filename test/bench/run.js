import { readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { heading, note, timed } from './harness.js';
import { installPackage } from './installed.js';
import { tenfold } from './repositories.js';

/** These take minutes, so they run when named or with --long. */
const LONG = ['load', 'long-session'];

// npm run bench -- [NAME...] [--repo DIR]... [--long]
const { positionals: wanted, values } = parseArgs({
  allowPositionals: true,
  options: { repo: { type: 'string', multiple: true, default: [] }, long: { type: 'boolean', default: false } },
});

const known = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.js$/.exec(file)?.[1] ?? []);
const unknown = wanted.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from: ${known.join(', ')}.`);
const names = wanted.length > 0 ? wanted : known.filter((name) => values.long || !LONG.includes(name));

const load = loadavg()[0].toFixed(1);
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} x ${cpus()[0].model}, load ${load}`);
const repositories = values.repo.map((path) => resolve(path));
if (repositories.length === 0) note('Most benchmarks need `--repo DIR`, a git repository. It is cloned, not changed.');
else if (values.long) repositories.push(tenfold(repositories.at(-1)));

installPackage();

let failed = false;
for (const name of names) {
  heading(name, 2);
  const { run } = await import(`./${name}.bench.js`);
  const ms = await timed(() =>
    run({ repositories }).catch((error) => {
      console.error(error);
      failed = true;
    }),
  );
  console.error(`(${name} took ${Math.round(ms / 1000)} s)`);
}
// A benchmark that failed may have left its servers running.
process.exit(failed ? 1 : 0);
