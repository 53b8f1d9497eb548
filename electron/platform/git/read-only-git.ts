import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { childEnvironment } from '../processes/children';
import { shortageError } from '../processes/start-failure';

export const GIT_TIMEOUT_MS = 10_000;
const USAGE_ERROR = 129;
export const INSTALL_GIT = 'Install git 2.30 or later and put it on PATH.';

type GitSetting = [key: string, value: string];

/** A repository's own config may name programs for git to run; none of them is ours to start. */
const INERT_SETTINGS: GitSetting[] = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', '/dev/null'],
  // Otherwise any folder of ordinary files can pose as a repository and bring a config of its own.
  ['safe.bareRepository', 'explicit'],
  ['log.showSignature', 'false'],
  ['status.submoduleSummary', 'false'],
  ['diff.submodule', 'short'],
  // Or a command that git does not know could become the repository's alias of a like name.
  ['help.autoCorrect', '0'],
  // A log format can ask for a signature check too.
  ...['gpg', 'gpg.x509', 'gpg.ssh'].map((section): GitSetting => [`${section}.program`, '']),
];

/** Preferences that would change what a log holds, or how it is encoded. */
const PLAIN_LOG: GitSetting[] = [
  ['i18n.logOutputEncoding', 'UTF-8'],
  ['log.showRoot', 'true'],
  // Following counts other files' commits towards `--skip`.
  ['log.follow', 'false'],
];

/**
 * A partial clone must not fetch through the repository's ssh or upload command. Older gits know only the list of
 * protocols, whose one entry is a name that no alias can have: git runs the helper of `x` as `git remote-x`.
 */
const NO_FETCHING = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '.' };

const NO_DIFF_PROGRAMS = ['--no-ext-diff', '--no-textconv'];
/** Looking inside a submodule's work tree would run the filters of that submodule's config. */
const NO_SUBMODULE_CONTENT = '--ignore-submodules=dirty';

const INERT_OPTIONS: Record<string, string[]> = {
  status: [NO_SUBMODULE_CONTENT],
  diff: [...NO_DIFF_PROGRAMS, NO_SUBMODULE_CONTENT],
  'diff-index': [...NO_DIFF_PROGRAMS, NO_SUBMODULE_CONTENT],
  'diff-files': [...NO_DIFF_PROGRAMS, NO_SUBMODULE_CONTENT],
  log: NO_DIFF_PROGRAMS,
  show: NO_DIFF_PROGRAMS,
  blame: ['--no-textconv'],
};

/** These never read a work-tree file, so no filter or hook can run and they are spared the look at the config. */
const FILTERLESS =
  /^(config|rev-parse|rev-list|symbolic-ref|for-each-ref|merge-base|ls-tree|log|show|remote|check-ignore)$/;

/** Lists the index and nothing else, so it is spared that look too. */
export const LIST_INDEX = ['ls-files', '--stage', '-z'];

/** Variables that a git hook or an editor passes down: they point git at another repository, or change what paths mean. */
const INHERITED_VARIABLE =
  /^GIT_((COMMON_)?DIR|(IMPLICIT_)?WORK_TREE|(INDEX|GRAFT|SHALLOW)_FILE|\w*OBJECT_DIRECTOR\w+|CONFIG|\w+_PATHSPECS)$/;

export function gitEnvironment(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(base).filter(([name]) => !INHERITED_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en' };
}

export interface GitConfigEntry {
  key: string;
  value: string;
  /** Whether the repository set it, rather than the user or the system. */
  fromRepository: boolean;
}

/** The settings whose keys match `pattern`, an extended regular expression over lower-case sections and names. */
export async function readGitConfig(folder: string, pattern: string): Promise<GitConfigEntry[]> {
  const { code, stdout } = await askGit(folder, ['config', '--null', '--show-scope', '--get-regexp', pattern]);
  // Taking this for an empty config would let the repository's programs run.
  if (code === USAGE_ERROR) throw new DeckhandError('git_unavailable', 'This git is too old.', INSTALL_GIT);
  // oxlint-disable-next-line no-control-regex
  return [...stdout.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(([, scope, key = '', value = '']) => ({
    key,
    value,
    fromRepository: scope === 'local' || scope === 'worktree',
  }));
}

/** Filters, and hooks that are set in the config, have no common switch, so each is blanked by name. */
async function blankedPrograms(folder: string): Promise<string[]> {
  const entries = await readGitConfig(folder, '^(filter|lfs\\.extension)\\.|^hook\\..*\\.(command|event)$');
  const keys = entries.filter((entry) => entry.fromRepository).map(({ key }) => key);
  if (keys.some((key) => key.includes('\uFFFD'))) {
    throw new DeckhandError(
      'unsafe_repository',
      `The git config of ${folder} defines a filter or hook whose name is not UTF-8, so it cannot be switched off.`,
      'Remove it from .git/config.',
    );
  }
  return keys.flatMap((key) =>
    key.startsWith('hook.') ? key.replace(/\w+$/, 'enabled') : [key, key.replace(/[^.]*$/, 'required')],
  );
}

/** The arguments and environment of a git call that runs no program named by the repository. */
export async function inertGit(
  folder: string,
  [command = '', ...args]: string[],
  base: NodeJS.ProcessEnv,
): Promise<{ args: string[]; env: NodeJS.ProcessEnv }> {
  const env: NodeJS.ProcessEnv = { ...gitEnvironment(base), ...NO_FETCHING, LC_ALL: 'C', GIT_INERT: '' };
  // Should git reject this checkout's `.git`, it must not answer for the repository around it.
  if (existsSync(join(folder, '.git', 'config'))) env.GIT_CEILING_DIRECTORIES = dirname(realpathSync.native(folder));
  const isFilterless = FILTERLESS.test(command) || [command, ...args].join() === LIST_INDEX.join();
  const blanked = isFilterless ? [] : await blankedPrograms(folder);
  const options = [
    ...[...INERT_SETTINGS, ...PLAIN_LOG].flatMap(([key, value]) => ['-c', `${key}=${value}`]),
    // `-c` would split a filter's name at its first `=`.
    ...blanked.flatMap((key) => (key.includes('=') ? [`--config-env=${key}=GIT_INERT`] : ['-c', `${key}=`])),
  ];
  const general = ['-C', folder, '--no-pager', '--no-optional-locks', ...options];
  return { args: [...general, command, ...(INERT_OPTIONS[command] ?? []), ...args], env };
}

/** Runs a read-only git query. */
export async function askGit(
  folder: string,
  query: string[],
): Promise<{ code: number; stdout: string; stderr: string }> {
  const start = query.findIndex((word, index) => !word.startsWith('-') && query[index - 1] !== '-c');
  const { args, env } = await inertGit(folder, query.slice(start), childEnvironment());
  // Windows looks for the program in the working directory first, and ours is often the repository.
  const cwd = process.platform === 'win32' ? dirname(process.execPath) : undefined;
  const options = { cwd, env, timeout: GIT_TIMEOUT_MS, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile('git', [...query.slice(0, start), ...args], options, (error, stdout, stderr) => {
      const code = error ? error.code : 0;
      if (typeof code === 'number') return resolve({ code, stdout: stdout.trimEnd(), stderr });
      const [cause, action] = error?.killed
        ? ['it did not answer in time', `Run git ${query[start]} in ${folder} once, then try again.`]
        : [error?.message, INSTALL_GIT];
      reject(shortageError(error) ?? new DeckhandError('git_unavailable', `git could not be run: ${cause}`, action));
    });
  });
}

/** The output of a read-only git query, or undefined if git answered with a failure. */
export async function queryGit(folder: string, query: string[]): Promise<string | undefined> {
  const { code, stdout } = await askGit(folder, query);
  return code === 0 ? stdout : undefined;
}

/** Those of `paths` that git ignores, spelt as they were given. */
export async function ignoredPaths(folder: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const listing = await queryGit(folder, ['-c', 'core.quotePath=false', 'check-ignore', '--', ...paths]);
  return new Set(listing?.split('\n'));
}
