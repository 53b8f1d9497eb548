import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { childEnvironment } from '../processes/children';
import { shortageError } from '../processes/start-failure';
import { GIT_TIMEOUT_MS, gitEnvironment, INSTALL_GIT } from './read-only-git';

const NO_SUCH_KEY = 1;
const MAX_REMEMBERED_ANSWERS = 200;
const answers = new Map<string, string[]>();

/**
 * The records that `git config` gives for `query` from this one file, without its includes and outside any repository.
 * Git starts once for each content of the file, so that callers on every request's path can afford to wait for it.
 */
export function askConfigFile(file: string, query: string[]): string[] {
  if (!existsSync(file) || !statSync(file).isFile()) return [];
  const input = readFileSync(file);
  const question = [...query, input.toString('latin1')].join('\0');
  const known = answers.get(question);
  if (known) return known;

  const args = [`--git-dir=${devNull}`, '--no-pager', 'config', '--file=-', '--no-includes', '--null', ...query];
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    input,
    // Windows looks for the program in the working directory first, and ours is often the repository.
    cwd: dirname(process.execPath),
    env: gitEnvironment(childEnvironment()),
    encoding: 'utf8',
    timeout: GIT_TIMEOUT_MS,
    windowsHide: true,
  });
  if (status !== 0 && status !== NO_SUCH_KEY) {
    const [cause, action] = status ? [stderr.trim(), 'Correct that config.'] : [error?.message, INSTALL_GIT];
    throw shortageError(error) ?? new DeckhandError('git_unavailable', `git could not read ${file}: ${cause}.`, action);
  }
  if (answers.size > MAX_REMEMBERED_ANSWERS) answers.clear();
  const records = stdout.split('\0').slice(0, -1);
  answers.set(question, records);
  return records;
}

/** The settings of `file` that have a value and whose keys match `pattern`, with sections and names in lower case. */
export function settingsIn(file: string, pattern: string): { key: string; value: string }[] {
  return askConfigFile(file, ['--get-regexp', pattern]).flatMap((record) => {
    const [key = '', ...lines] = record.split('\n');
    const value = lines.join('\n');
    return value ? { key, value } : [];
  });
}
