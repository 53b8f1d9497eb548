import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { gitEnvironment, INSTALL_GIT } from '@/platform/git/read-only-git';
import { childEnvironment } from '@/platform/processes/children';
import { shortageError } from '@/platform/processes/start-failure';

/** The user's own config is read for its ignore file. None of it may make git miss a change, or start a program. */
const SETTINGS = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.splitIndex=false',
  'core.sparseCheckout=false',
  'core.longpaths=true',
].flatMap((setting) => ['-c', setting]);

export const INIT = ['init', '--bare', '--template=', '--object-format=sha256'];

export interface GitOptions {
  workTree?: string;
  /** Another index than the store's. One that does not exist is empty. */
  index?: string;
  input?: string;
  signal?: AbortSignal | undefined;
  /** Lets a query write what it has learnt into the index. */
  updatesIndex?: boolean;
  /** The highest exit code that is an answer. */
  maxCode?: number;
}

/** Runs git on the store in `folder`. It is never given the checkout's own repository. */
export function runGit(
  folder: string,
  args: string[],
  { workTree, index, input, signal, updatesIndex, maxCode = 0 }: GitOptions = {},
): Promise<{ code: number; output: Buffer }> {
  const env = {
    ...gitEnvironment(childEnvironment()),
    GIT_DIR: folder,
    GIT_WORK_TREE: workTree,
    GIT_INDEX_FILE: index,
    GIT_LITERAL_PATHSPECS: '1',
    GIT_OPTIONAL_LOCKS: updatesIndex ? '1' : '0',
    LC_ALL: 'C',
  };
  const child = spawn('git', ['-C', workTree ?? folder, ...SETTINGS, ...args], {
    // Windows looks for the program in the working directory first, and ours is often the repository.
    cwd: dirname(process.execPath),
    env,
    signal,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  child.stdin?.on('error', () => {}).end(input);
  child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
  child.stderr?.on('data', (chunk: Buffer) => errors.push(chunk));
  return new Promise((resolve, reject) => {
    child.on('error', (error) => {
      const unavailable = new DeckhandError('git_unavailable', `git could not be run: ${error.message}`, INSTALL_GIT);
      reject(signal?.aborted ? error : (shortageError(error) ?? unavailable));
    });
    child.on('close', (code) => {
      if (code !== null && code <= maxCode) return resolve({ code, output: Buffer.concat(output) });
      const cause = Buffer.concat(errors).toString().trim().split('\n').at(-1);
      const action = "Check that the data folder's disk has space, and that git is 2.30 or later.";
      reject(new DeckhandError('checkpoint_failed', `git failed on the checkpoints: ${cause}`, action));
    });
  });
}

/** The paths that a command prints with `-z`. */
export async function listWithGit(folder: string, args: string[], options: GitOptions): Promise<string[]> {
  return (await runGit(folder, args, options)).output.toString().split('\0').slice(0, -1);
}
