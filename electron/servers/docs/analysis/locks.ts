import { posix } from 'node:path';
import type { Manifest } from '@/code-index/language-kit/manifest';
import { ecosystemNamed } from '@/code-index/languages';
import { ignoredPaths } from '@/platform/git/read-only-git';
import type { RepositoryFiles } from './repository-files';

export interface Lock {
  path: string;
  /** The package manager that wrote it. */
  tool: string;
}

/** The lock file beside each manifest or at the root of its workspace. One that git ignores is not the project's. */
export async function findLocks(
  root: string,
  repository: RepositoryFiles,
  manifests: Manifest[],
): Promise<Map<Manifest, Lock>> {
  const found = manifests.map((manifest) => {
    const known = Object.entries(ecosystemNamed(manifest.ecosystem)?.lockFiles ?? {});
    const candidates = [manifest.folder, '.'].flatMap((folder) =>
      known.map(([name, tool]) => ({ path: posix.join(folder, name), tool })),
    );
    return [manifest, candidates.filter(({ path }) => repository.has(path))] as const;
  });
  const paths = new Set(found.flatMap(([, locks]) => locks.map(({ path }) => path)));
  const ignored = await ignoredPaths(root, [...paths]).catch(() => new Set<string>());
  return new Map(
    found.flatMap(([manifest, locks]) =>
      locks
        .filter(({ path }) => !ignored.has(path))
        .slice(0, 1)
        .map((lock) => [manifest, lock]),
    ),
  );
}
