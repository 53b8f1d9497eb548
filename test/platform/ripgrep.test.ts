import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { streamRipgrep } from '@/platform/project-files/ripgrep';
import { scratchFolder, writeFiles } from '../support/sandbox';
import { needProgram } from '../support/system-parts';

test('a scan that the system kills is an error, not a short answer', async (context) => {
  const pgrep = needProgram(context, 'pgrep');
  // More output than a pipe holds, so ripgrep is still running when the first of it arrives.
  const root = writeFiles(scratchFolder(), { log: 'pin\n'.repeat(500_000) });
  let isKilled = false;
  const scan = streamRipgrep(root, ['pin'], {}, () => {
    if (!isKilled) process.kill(Number(execFileSync(pgrep, ['-x', '-P', String(process.pid), 'rg'])), 'SIGKILL');
    isKilled = true;
  });
  await expect(scan).rejects.toMatchObject({ code: 'io_error', message: expect.stringContaining('SIGKILL') });
});
