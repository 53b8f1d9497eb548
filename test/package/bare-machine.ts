import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, realpathSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { projectRoot } from '../../build/aliases.js';
import { git, scratchFolder } from '../support/sandbox';

/** A PATH with this Node, its npm, git and a shell: no Python and no compiler. */
export function barePath(node: string, ...others: string[]) {
  const folder = scratchFolder();
  const find = (name: string) =>
    [dirname(node), ...process.env.PATH!.split(delimiter)].map((each) => join(each, name)).find(existsSync)!;
  for (const name of ['node', 'npm', 'git', 'sh', ...others]) symlinkSync(realpathSync(find(name)), join(folder, name));
  return folder;
}

/** npm alone sees the caller's home and certificates, for its registry settings and its cache. */
export function npmVariables(node: string, ...others: string[]) {
  const isNode20 = String(execFileSync(node, ['--version'])).startsWith('v20.');
  return {
    ...JSON.parse(process.env.DECKHAND_TEST_OUTER_ENV!),
    PATH: barePath(node, ...others),
    npm_config_prefer_offline: 'true',
    // Node 20 is handed what it would download from GitHub. The others must do without, so theirs is not even tried.
    ...(isNode20
      ? { npm_config_better_sqlite3_local_prebuilds: join(projectRoot, '.cache', 'prebuilds') }
      : { npm_config_build_from_source: 'better-sqlite3' }),
  };
}

/** A repository with the checkout's files as they are now. */
export function copyOfCheckout() {
  const repository = join(scratchFolder(), 'deckhand');
  for (const file of git(projectRoot, 'ls-files', '-co', '--exclude-standard').split('\n')) {
    if (existsSync(join(projectRoot, file))) cpSync(join(projectRoot, file), join(repository, file));
  }
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Copy']]) git(repository, ...step);
  return repository;
}
