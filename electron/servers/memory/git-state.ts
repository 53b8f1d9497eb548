import type { Drift } from '@shared/memory';
import { queryGit } from '@/platform/git/read-only-git';

/** Keeps a partial clone from fetching a commit that it lacks. */
const REV_LIST = ['rev-list', '--missing=allow-any'];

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
