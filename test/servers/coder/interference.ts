import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../../../build/aliases.js';
import { preloading } from '../../faults/support';
import { type Sandbox, writeFiles } from '../../support/sandbox';

export const KILL = "process.kill(process.pid, 'SIGKILL')";
export const WRITING =
  'swapSync renameSync linkSync unlinkSync rmdirSync mkdirSync writeSync ftruncateSync fdatasyncSync';
export const ALL_CALLS = `${WRITING} openSync readSync closeSync`;

/** Has a real server run a script of the test's just before its nth call of the file system in one request. */
export function interference(box: Sandbox) {
  const [order, done] = ['order.json', 'done'].map((name) => join(box.folder, name));
  const env = preloading(
    box,
    `const fs = require('fs'), native = require(${JSON.stringify(join(projectRoot, 'node_modules/fs-native-extensions'))});
    let order, busy;
    const quietly = (work) => { busy = true; try { return work(); } finally { busy = false; } };
    const emit = process.stdin.emit;
    process.stdin.emit = function (event, ...rest) {
      if (event === 'data') order = quietly(() => {
        try { return JSON.parse(fs.readFileSync(${JSON.stringify(order)})); } catch {}
      });
      return emit.call(this, event, ...rest);
    };
    for (const name of ${JSON.stringify(ALL_CALLS.split(' '))}) {
      const owner = name === 'swapSync' ? native : fs, real = owner[name];
      owner[name] = (...args) => {
        if (!busy && order && order.calls.includes(name) && --order.nth === 0) {
          quietly(() => { fs.writeFileSync(${JSON.stringify(done)}, ''); eval(order.script); });
        }
        return real(...args);
      };
    }`,
  );

  /** Gives what `request` gives, and whether the server got as far as the nth call. */
  async function during(calls: string, nth: number, script: string, request: () => Promise<any>) {
    rmSync(done, { force: true });
    writeFiles(box.folder, { draft: JSON.stringify({ calls: calls.split(' '), nth, script }) });
    renameSync(join(box.folder, 'draft'), order);
    const answer = await request().catch((error) => ({ died: error }));
    rmSync(order);
    return { answer, happened: existsSync(done) };
  }
  return { env, during };
}
