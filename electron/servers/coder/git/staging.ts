import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { isCredentialFile } from '@/platform/secrets/secret-files';
import { fitting } from '../common/reply-size';
import type { GitInput } from './input';
import { gitPath, pathspecs, type Repository } from './repository';
import { readEntries } from './status';

const LARGE_BYTES = 10_000_000;

interface Risk {
  path: string;
  risk: 'sensitive' | 'large-binary' | 'unknown';
}

function refuseOtherWorktrees({ top, folder }: Repository, paths: Set<string>): void {
  for (const path of paths) {
    const worktree = otherWorktreeHolding(top, join(folder, path));
    if (!worktree) continue;
    throw new DeckhandError(
      'other_worktree',
      `Nothing was staged: ${worktree} is another worktree, and no part of this checkout.`,
      'To stage files there, pass its folder as repo_path.',
    );
  }
}

/** The files that `add` would stage, the new ones among them that are probably a slip, and the worktrees to leave out. */
export async function previewAdd(repository: Repository, input: GitInput) {
  const selection = pathspecs(repository, input.add_paths, input.exclude_paths);
  const { entries, worktrees } = await readEntries(repository, ['--untracked-files=all', ...selection]);
  const named = new Set(input.add_paths?.map((path) => gitPath(repository, path)));
  refuseOtherWorktrees(repository, named);
  const allowed: string[] = input.allow_risky ?? [];

  function risksOf(path: string): Risk[] {
    const size = lstatSync(join(repository.folder, path), { throwIfNoEntry: false })?.size ?? 0;
    const found = {
      sensitive: isCredentialFile(path) && !named.has(path),
      'large-binary': size > LARGE_BYTES,
      unknown: input.risk_policy === 'strict' && !named.has(path),
    };
    const risk = (Object.keys(found) as Risk['risk'][]).find((kind) => found[kind] && !allowed.includes(kind));
    return risk ? [{ path, risk }] : [];
  }
  return {
    paths: entries.filter(({ worktree }) => worktree !== ' ').map(({ path }) => path),
    risks: entries.filter(({ untracked }) => untracked).flatMap(({ path }) => risksOf(path)),
    worktrees,
  };
}

export async function stagedKeyFiles(repository: Repository): Promise<Risk[]> {
  const { entries } = await readEntries(repository);
  const added = entries.filter(({ index, path }) => index === 'A' && isCredentialFile(path));
  return added.map(({ path }) => ({ path, risk: 'sensitive' }));
}

export function refuseRisks(risks: Risk[], action: string): void {
  if (risks.length === 0) return;
  const message = `Nothing was done: ${risks[0]?.path} is a new file that may not belong in the repository.`;
  throw new DeckhandError('staging_blocked', message, action, { risks: fitting(risks, 8000) });
}
