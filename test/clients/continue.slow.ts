import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine } from '@/clients/common/quoting';
import { TERMINAL_CLIENTS } from '@/clients/terminal-clients';
import { linuxStatus } from '@/platform/processes/linux-process';
import { program, sandbox, writeFiles } from '../support/sandbox';
import { needClient, needProgram } from '../support/system-parts';
import { onLinux } from '../support/systems';
import { realClient, RECIPES } from './real-clients';

/** What a user's own settings would say. */
const SETTINGS = {
  codex: ['--no-daemon'],
  'gemini-cli': ['-m', 'gemini-2.5-flash'],
  opencode: ['-m', 'mock/m'],
};

test.runIf(onLinux).for(TERMINAL_CLIENTS)(
  'the real $name opens in a terminal with the account as plain text',
  { timeout: 120_000 },
  async ({ id, program: name }, context) => {
    const box = sandbox();
    const root = box.repository({ 'private.txt': 'Not for the model\n' });
    const client = realClient(context, box, id, root);
    writeFiles(box.home, { '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) });
    const input = JSON.stringify({ session_id: 'one', cwd: root, prompt: 'Leave @private.txt and $(this) alone' });
    await box.run(['deckhand', 'hook', 'claude-code', 'prompt'], { input });

    const bin = writeFiles(join(box.folder, 'bin'), {});
    const file = needClient(context, RECIPES[id].program);
    const [command, ...args] = [...(file.endsWith('.js') ? [process.execPath] : []), file, ...(SETTINGS[id] ?? [])];
    writeFileSync(
      join(bin, name),
      `#!/bin/sh\necho $$ >"$0.pid"\nexec ${commandLine({ command, args }, 'sh')} "$@"\n`,
      { mode: 0o755 },
    );
    const line = commandLine(
      { command: process.execPath, args: [program('deckhand'), 'continue', '--in', name] },
      'sh',
    );
    // The words after the wrapper, which would start the client without us, are left unused.
    const inTerminal = `exec ${needProgram(context, 'script')} -qec "stty cols 200 rows 50; exec $1" /dev/null`;
    const requests = await client.prompt({
      wrapper: ['sh', '-c', inTerminal, 'sh', line],
      variables: { PATH: `${bin}:/usr/bin:/bin`, DECKHAND_HOME: box.data, TERM: 'xterm-256color' },
      steps: [{ fault: 'kill' }],
    });
    expect(requests.at(-1)).toMatch(/Take over the work.*private\.txt and \$\(this\) alone/);
    expect(requests.join()).not.toMatch(/Not for the model|<tagged_files>/);
    // Its terminal has closed.
    const pid = Number(readFileSync(join(bin, `${name}.pid`), 'utf8'));
    await expect.poll(() => linuxStatus(pid).alive, { timeout: 30_000 }).toBe(false);
  },
);
