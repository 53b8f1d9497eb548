import { dirname, join } from 'node:path';
import { groupBy } from '@shared/groups';
import { relativePosix } from '@/platform/files/paths';
import { queryGit } from '@/platform/git/read-only-git';
import { enclosingProject } from '@/platform/project-files/project-roots';

async function committedIn(top: string, root: string, paths: string[], since: string): Promise<string[]> {
  const names = ['--name-only', '--no-renames', '-z'];
  const [logged, differing] = await Promise.all([
    queryGit(top, ['log', `--since=${since.replace(/\.\d+/, '')}`, '--format=', '-m', ...names]),
    queryGit(top, ['diff', ...names, 'HEAD', '--']),
  ]);
  const [inCommits, uncommitted] = [new Set(logged?.split('\0')), new Set(differing?.split('\0'))];
  return paths.filter((path) => {
    const name = relativePosix(top, join(root, path));
    return inCommits.has(name) && !uncommitted.has(name);
  });
}

/** Those of `paths` that have been committed as they are now, since the time `since`. */
export async function committedSince(root: string, paths: string[], since: string): Promise<Set<string>> {
  const repositories = groupBy(paths, (path) => enclosingProject(dirname(join(root, path))));
  const committed: string[] = [];
  for (const [top, own] of repositories) {
    // If git cannot say, any of them may be.
    if (top) committed.push(...(await committedIn(top, root, own, since).catch(() => own)));
  }
  return new Set(committed);
}
