import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ignoredPaths, queryGit } from '@/platform/git/read-only-git';
import { git, sandbox } from '../../../support/sandbox';
import { onPosix } from '../../../support/systems';
import { trappedRepository } from './trapped-repository';

const QUERIES = ['status --short', 'diff', 'diff HEAD --stat', 'log -p', 'show', 'blame a.txt', 'ls-files -m'];

test.runIf(onPosix)('a query runs no program that the repository names', async () => {
  const { root, sprung } = trappedRepository(sandbox());
  for (const query of [...QUERIES, '-c core.quotePath=false status']) {
    expect(await queryGit(root, query.split(' '))).toBeTruthy();
  }
  expect(sprung()).toEqual([]);

  git(root, 'config', '--unset', 'filter.plain.required');
  git(root, 'config', '--unset', 'filter.long.process');
  for (const query of QUERIES) spawnSync('git', query.split(' '), { cwd: root });
  expect(sprung()).toEqual(
    expect.arrayContaining(['core.fsmonitor', 'filter.od=d.clean', 'filter.inner.clean', 'gpg.program']),
  );
});

test('a query in a partial clone does not fetch', async () => {
  const box = sandbox();
  const origin = box.repository(undefined, 'origin');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(box.folder, 'clone', '--no-checkout', '--filter=blob:none', `file://${origin}`, 'clone');
  const [clone, mark] = [join(box.folder, 'clone'), join(box.folder, 'mark')];
  git(clone, 'config', 'remote.origin.uploadpack', `touch '${mark}'; git-upload-pack`);
  expect(await queryGit(clone, ['show', 'HEAD:README.md'])).toBeUndefined();
  expect(existsSync(mark)).toBe(false);
});

test('an ignored path with an accent comes back as it was given', async () => {
  const root = sandbox().repository({ '.gitignore': 'uv.lock\n' });
  expect(await ignoredPaths(root, ['café/uv.lock', 'café/go.sum'])).toEqual(new Set(['café/uv.lock']));
});
