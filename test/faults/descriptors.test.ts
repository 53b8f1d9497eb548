import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp';
import { writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { preloading, usedWorkspace } from './support';

/** While `flag` exists, the process has used up its descriptors at the moment when it starts a program. */
const starving = (flag: string) => `
  const { closeSync, existsSync, openSync } = require('fs');
  const { ChildProcess, execFileSync } = require('child_process');
  execFileSync('/usr/bin/prlimit', ['--nofile=500', '--pid=' + process.pid]);
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    const held = [];
    try {
      while (existsSync(${JSON.stringify(flag)})) held.push(openSync('/dev/null'));
    } catch {}
    try {
      return spawn.call(this, options);
    } finally {
      held.forEach((descriptor) => closeSync(descriptor));
    }
  };`;

test.runIf(onLinux && existsSync('/usr/bin/prlimit'))(
  'with no descriptor left to start ripgrep, git, a command or a job, the call says so and the server goes on',
  async () => {
    const { box, root } = await usedWorkspace();
    const env = preloading(box, starving(join(box.folder, 'starved')));
    const { invoke, call } = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, env });
    const calls: [string, object][] = [
      ['search_text', { query: 'charge' }],
      ['find_files', { glob_pattern: '*.ts' }],
      ['git_manage', { action: 'log' }],
      ['terminal_exec', { command: 'true' }],
    ];
    for (const each of calls) expect((await invoke(...each)).ok).toBe(true);

    writeFiles(box.folder, { starved: '' });
    const shortage = {
      code: 'io_error',
      message: expect.stringContaining('EMFILE'),
      action: expect.stringContaining('ulimit'),
    };
    for (const each of calls) expect((await invoke(...each)).error).toMatchObject(shortage);
    const { jobId } = await call('regenerate_docs', { target: 'index' });
    await expect
      .poll(async () => JSON.stringify(await call('regenerate_docs_status', { jobId })))
      .toMatch(/EMFILE.*ulimit/);

    rmSync(join(box.folder, 'starved'));
    for (const each of calls) expect((await invoke(...each)).ok).toBe(true);
  },
);
