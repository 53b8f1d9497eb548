import { execFileSync } from 'node:child_process';
import type { BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { hashOf } from '@/platform/git/loose-objects';
import { GIT_TIMEOUT_MS, inertGit, queryGit } from '@/platform/git/read-only-git';
import { childEnvironment } from '@/platform/processes/children';
import { writing } from '../calls/database';
import { knownFile, rememberFile } from './known-files';
import { MAX_FILE_BYTES } from './limits';
import { stampOf } from './observe';
import { objectsOf, type Store } from './store';

const ENTRY = /^100\d+ (?<blob>\w+) 0\t[^]*\n {2}mtime: (?<seconds>\d+):[^]*\n {2}size: (?<size>\d+)/;

async function indexedContent(root: string, path: string, stats: BigIntStats): Promise<Buffer | undefined> {
  const listed = await queryGit(root, ['ls-files', '--stage', '--debug', '--', `:(literal)${path}`]);
  const { blob, seconds, size } = ENTRY.exec(listed ?? '')?.groups ?? {};
  if (!blob || seconds !== String(stats.mtimeMs / 1000n) || size !== String(stats.size)) return undefined;
  const { args, env } = await inertGit(root, ['cat-file', 'blob', blob], childEnvironment());
  const options = {
    env,
    cwd: dirname(process.execPath),
    timeout: GIT_TIMEOUT_MS,
    maxBuffer: MAX_FILE_BYTES,
    windowsHide: true,
  };
  const bytes = execFileSync('git', args, options);
  // Converted line ends or a filter would have made it another length.
  return String(bytes.length) === size ? bytes : undefined;
}

/**
 * For a file that was changed before a long first look had reached it. If the checkout's own index knew it as `stats`
 * describes it, what it held is copied from the repository.
 */
export async function borrowEarlierState(store: Store, path: string, stats: BigIntStats): Promise<void> {
  const bytes = await indexedContent(store.root, path, stats).catch(() => undefined);
  if (!bytes) return;
  const hash = hashOf(bytes);
  writing(() => {
    if (knownFile(store, path)) return;
    objectsOf(store).write(hash, bytes);
    rememberFile(store, { path, stats, hash, mode: Number(stats.mode), stamp: stampOf(stats) });
  });
}
