import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { everyday, preloading } from '../faults/support';
import { connectStdio, newClient } from '../support/mcp';
import { isRunning } from '../support/processes';
import { SAMPLE_FILES, type Sandbox, sandbox, writeFiles } from '../support/sandbox';

/** The records of the engines that run for a user. */
export function enginesOf({ data }: Pick<Sandbox, 'data'>) {
  const folder = join(data, 'engines');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')))
    .filter(({ pid }) => isRunning(pid));
}

/** A repository that no one has indexed, and the way to start agents in it. */
export function checkout(files: Record<string, string> = SAMPLE_FILES, box = sandbox()) {
  const root = box.repository(files);
  async function agent(name = 'test-agent', env: Record<string, string> = {}) {
    const connected = everyday(
      await connectStdio(box, ['deckhand', 'serve'], { cwd: root, env, client: newClient(name) }),
      root,
    );
    const sources = async (query: string) => [
      ...new Set((await connected.search(query)).results.map(({ source }: any) => source)),
    ];
    return { ...connected, sources };
  }
  return { box, root, agent, engine: () => enginesOf(box)[0] };
}

/** Asks as the panel does. */
export async function engineControl({ data }: Sandbox) {
  process.env.DECKHAND_HOME = data;
  return import('@/engine/running-engines');
}

/** The variables that make an engine's main thread run `script` first. */
export const inEngine = (box: Sandbox, script: string) =>
  preloading(box, `if (/engine.cjs$/.test(process.argv[1]) && require('worker_threads').isMainThread) { ${script} }`);

/** With `env`, the parsing thread stops at `zoo.js` for as long as the file `gate` is there. */
export function stalledParsing(box: Sandbox) {
  const gate = join(writeFiles(box.folder, { gate: '' }), 'gate');
  const env = preloading(
    box,
    `const fs = require('fs'), read = fs.readFileSync;
     if (!require('worker_threads').isMainThread) fs.readFileSync = (path, ...rest) => {
       while (String(path).endsWith('zoo.js') && fs.existsSync(${JSON.stringify(gate)}))
         Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
       return read(path, ...rest);
     };`,
  );
  return { gate, env };
}
