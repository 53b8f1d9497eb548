import { execFile } from 'node:child_process';
import { DeckhandError } from '@shared/errors';
import { inertGit, INSTALL_GIT } from '@/platform/git/read-only-git';
import { shortageError } from '@/platform/processes/start-failure';
import { excerpt } from '@/platform/text/excerpt';
import { commandEnvironment } from '../commands/environment';
import { findProgram } from '../commands/programs';

export interface PrivateRun {
  folder: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/**
 * The output of a read-only git call, up to `maxBytes`. Unlike that of a command, process_manage cannot page through it,
 * so it can be masked before anybody sees it.
 */
export async function privateGit(
  { folder, timeoutMs, signal }: PrivateRun,
  query: string[],
  { maxBytes, stdin }: { maxBytes: number; stdin?: string },
): Promise<{ output: Buffer; isCut: boolean }> {
  const base = await commandEnvironment();
  const file = findProgram('git', base);
  if (!file) throw new DeckhandError('git_unavailable', 'git was not found.', INSTALL_GIT);
  const { args, env } = await inertGit(folder, query, base);
  const options = {
    env,
    signal,
    timeout: timeoutMs,
    maxBuffer: maxBytes,
    encoding: 'buffer',
    windowsHide: true,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(file, ['-c', 'core.quotePath=false', ...args], options, (error, output, stderr) => {
      const isCut = error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      if (!error || isCut) return resolve({ output, isCut });
      if (error.killed)
        return reject(new DeckhandError('timeout', `git ${query[0]} ran out of time.`, 'Raise timeout_ms.'));
      const action = 'Read stderr, remove the cause, and try again.';
      const details = { exit_code: error.code, stderr: excerpt(stderr.toString(), 2000) };
      reject(shortageError(error) ?? new DeckhandError('git_failed', `git ${query[0]} failed.`, action, details));
    });
    child.stdin?.on('error', () => {}).end(stdin);
  });
}
