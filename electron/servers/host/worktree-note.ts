import { resolve } from 'node:path';
import { expandHome, relativePosix } from '@/platform/files/paths';
import { otherWorktreeHolding } from '@/platform/project-files/other-worktrees';

/** Memory's `project_path` chooses a project, and `exclude_paths` names what a call does not reach. */
const PATH_ARGUMENT = /^(?!project_|exclude_)(\w+_)?(paths?|glob|files?)$|^(glob_pattern|source|destination|cwd)$/;

function pathsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return PATH_ARGUMENT.test(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, key));
  return Object.entries(value ?? {}).flatMap(([name, item]) => pathsIn(item, name));
}

/** A path into another worktree is followed, since an agent may be at work there. It must not pass for the project's own. */
export async function worktreeNote(input: object, findRoot: () => Promise<string | undefined>): Promise<object> {
  const paths = new Set(pathsIn(input));
  const root = paths.size > 0 ? await findRoot() : undefined;
  if (!root) return {};
  const found = [...paths].flatMap((path) => otherWorktreeHolding(root, resolve(root, expandHome(path))) ?? []);
  const names = [...new Set(found)].map((folder) => relativePosix(root, folder));
  if (names.length === 0) return {};
  const where = `This call reached into another git worktree: ${names.join(', ')}.`;
  return { other_worktree: `${where} Those files are a separate checkout, not the project at ${root}.` };
}
