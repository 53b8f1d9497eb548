import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realLocation } from '../files/confine';
import { findGitDirectory } from './git-folder';
import { queryGit } from './read-only-git';
import { trackedIn } from './tracked';

const GIT_AT_ONCE = 8;
const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];

/** Those under `folder`, in the checkout at `top`. Nested ones are left out. */
export async function checkedOutSubmodules(folder: string, top = folder): Promise<string[]> {
  const ownDirectory = findGitDirectory(top)?.ownDirectory;
  const { submodules } = ownDirectory ? await trackedIn(folder, ownDirectory) : { submodules: [] };
  // A link in the place of one could lead anywhere.
  return submodules.filter((path) => {
    const location = join(folder, path);
    return existsSync(join(location, '.git')) && realLocation(location) === location;
  });
}

/** Undefined if git cannot say. */
async function changesIn(submodule: string): Promise<string[] | undefined> {
  const [status, nested] = await Promise.all([queryGit(submodule, STATUS), changedSubmodules(submodule)]);
  if (status === undefined) return undefined;
  // Its config can name another work tree, and given a `.git` that it rejects, git answers for the repository around.
  const top = status ? await queryGit(submodule, ['rev-parse', '--show-toplevel']) : submodule;
  if (!top || realLocation(top) !== submodule) return undefined;
  const own = status.split('\0').flatMap((record) => record.slice(3) || []);
  const inner = [...nested].flatMap(([path, files]) => files?.map((file) => `${path}/${file}`) ?? path);
  return [...new Set([...own, ...inner])].sort();
}

/**
 * The submodules under `folder` that have uncommitted changes, each with the changed paths, or with none if git
 * cannot read it. Git's own look inside would run the submodule's filters, so each is asked on its own.
 */
export async function changedSubmodules(folder: string, top = folder): Promise<Map<string, string[] | undefined>> {
  const waiting = await checkedOutSubmodules(folder, top);
  const changed = new Map<string, string[] | undefined>();
  async function work(): Promise<void> {
    for (let path; (path = waiting.shift());) {
      const files = await changesIn(join(folder, path));
      if (files?.length !== 0) changed.set(path, files);
    }
  }
  await Promise.all(Array.from({ length: GIT_AT_ONCE }, work));
  return changed;
}
