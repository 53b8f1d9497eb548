import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Drift } from '@shared/memory';
import { queryGit } from '@/platform/git/read-only-git';

export interface Head {
  /** Null when detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
}

export const NO_HEAD: Head = { branch: null, commit: null };

/** Keeps a partial clone from fetching a commit that it lacks. */
const REV_LIST = ['rev-list', '--missing=allow-any'];

/** The usual case, a main checkout on a branch with a file of its own, needs no git process. */
function readLooseHead(root: string): Head | undefined {
  const read = (...path: string[]): string => readFileSync(join(root, '.git', ...path), 'utf8').trim();
  try {
    const branch = /^ref: refs\/heads\/(.+)$/.exec(read('HEAD'))?.[1];
    const commit = branch && /^[\da-f]{40,64}$/.exec(read('refs', 'heads', branch))?.[0];
    return branch && commit ? { branch, commit } : undefined;
  } catch {
    return undefined;
  }
}

export async function readHead(root: string): Promise<Head> {
  const loose = readLooseHead(root);
  if (loose) return loose;
  const answer = await queryGit(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']);
  const [commit = null, ref] = answer?.split('\n') ?? [null, await queryGit(root, ['symbolic-ref', '--quiet', 'HEAD'])];
  return { commit, branch: /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] ?? null };
}

/** Those of `commits` that the repository has. */
export async function knownCommits(folder: string, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const found = await queryGit(folder, [...REV_LIST, '--no-walk', '--ignore-missing', ...commits, '--']);
  return commits.filter((commit) => found?.split('\n').some((full) => full.startsWith(commit)));
}

/** Undefined if the code stands where it stood, or if either commit is unknown. */
export async function measureDrift(root: string, then: string | null, now: string | null): Promise<Drift | undefined> {
  if (!then || !now || now.startsWith(then)) return undefined;
  const counts = await queryGit(root, [...REV_LIST, '--left-right', '--count', `${then}...${now}`, '--']);
  if (!counts) return { state: 'missing', ahead: 0, behind: 0 };
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);
  return { state: ahead && behind ? 'elsewhere' : ahead ? 'ahead' : 'behind', ahead, behind };
}
