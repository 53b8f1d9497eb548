import { posix } from 'node:path';
import { ignoredPaths } from '@/platform/git/read-only-git';
import type { RepositoryFiles } from '../repository-files';
import type { Manifest } from './manifest';

const LOCK_FILES: [name: string, tool: string, ecosystem: Manifest['ecosystem']][] = [
  ['pnpm-lock.yaml', 'pnpm', 'npm'],
  ['yarn.lock', 'yarn', 'npm'],
  ['bun.lock', 'bun', 'npm'],
  ['bun.lockb', 'bun', 'npm'],
  ['package-lock.json', 'npm', 'npm'],
  ['uv.lock', 'uv', 'Python'],
  ['poetry.lock', 'poetry', 'Python'],
  ['Pipfile.lock', 'pipenv', 'Python'],
  ['go.sum', 'go', 'Go'],
  ['Cargo.lock', 'cargo', 'Cargo'],
  ['composer.lock', 'composer', 'Composer'],
  ['Gemfile.lock', 'bundle', 'Bundler'],
];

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
    const known = LOCK_FILES.filter(([, , ecosystem]) => ecosystem === manifest.ecosystem);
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
