import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queryGit } from './read-only-git';

export interface Head {
  /** Null when detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
}

export const NO_HEAD: Head = { branch: null, commit: null };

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
