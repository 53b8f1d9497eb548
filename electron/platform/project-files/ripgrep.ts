import { spawn } from 'node:child_process';
import { DeckhandError } from '@shared/errors';
import { shortageError } from '../processes/start-failure';
import { recordSplitter } from '../text/strings';
import { enclosingProject } from './project-roots';

export interface RipgrepRun {
  /** Why the run ended before ripgrep had finished. */
  cutShort?: 'enough' | 'time_limit';
  exitCode: number | null;
  stderr: string;
}

export interface Limits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/**
 * Runs ripgrep in `root` and hands over its output as it comes; returning false ends the run.
 * It follows `.gitignore` with or without a repository, and never follows links.
 */
export async function streamRipgrep(
  root: string,
  args: string[],
  { timeoutMs, signal }: Limits,
  onOutput: (text: string) => boolean | void,
): Promise<RipgrepRun> {
  // The package is an ES module, and would make every file tool wait for Node's second loader.
  const { rgPath } = await import('@vscode/ripgrep');
  // Told not to require git, ripgrep would also obey ignore files above the repository, such as a home folder's `*`.
  const ignoreRules = enclosingProject(root) ? [] : ['--no-require-git', '--no-ignore-parent'];
  const child = spawn(rgPath, ['--no-config', '--path-separator=/', ...ignoreRules, ...args], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: timeoutMs,
    signal,
    windowsHide: true,
  });
  let stderr = '';
  let enough = false;
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(shortageError(error) ?? error));
    // A child that could not start has no pipes, and its error is on the way.
    if (child.pid === undefined) return;
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(0, 16_000)));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      try {
        enough ||= onOutput(text) === false;
      } catch (error) {
        enough = true;
        reject(error);
      }
      if (enough) child.kill();
    });
    child.on('close', (exitCode, exitSignal) => {
      if (child.killed) return resolve({ exitCode, stderr, cutShort: enough ? 'enough' : 'time_limit' });
      // What it has printed so far would pass for the whole answer.
      if (exitCode === null || exitCode > 2) return reject(stoppedEarly(exitSignal ?? `status ${exitCode}`));
      resolve({ exitCode, stderr });
    });
  });
}

function stoppedEarly(cause: string): DeckhandError {
  const action = 'Try again. If it happens again, check that the machine has memory to spare.';
  return new DeckhandError('io_error', `The scan of the files ended early, with ${cause}.`, action);
}

interface RecordOptions extends Limits {
  separator: '\n' | '\0';
  /** Receives each record of the output; returning false ends the run. */
  onRecord(record: string): boolean | void;
}

export function runRipgrep(root: string, args: string[], options: RecordOptions): Promise<RipgrepRun> {
  const split = recordSplitter(options.separator);
  return streamRipgrep(root, args, options, (text) =>
    split(text).every((record) => options.onRecord(record) !== false),
  );
}
