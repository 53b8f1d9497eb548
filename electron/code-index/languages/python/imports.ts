import { posix } from 'node:path';
import type { PathResolver } from '../../language-kit/links';

const { dirname, join } = posix;

const ENDINGS = ['.py', '/__init__.py', '.pyi'];

export const resolveModule: PathResolver = (project, from, { specifier, names }) => {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const path = specifier.slice(dots).replaceAll('.', '/');
  // A folder that is not itself a package can be on the import path.
  const isRoot = (prefix: string): boolean =>
    !project.files.has(`${prefix}__init__.py`) &&
    (from.startsWith(prefix) ||
      /(^|\/)(src|lib)\/$/.test(prefix) ||
      project.files.has(`${prefix}${path.split('/', 1)[0]}/__init__.py`));
  const module = dots
    ? project.find(join(dirname(from), '../'.repeat(dots - 1), path || '.'), ENDINGS)
    : (project.find(path, ENDINGS) ??
      project.nearest(from, `${path}.py`, isRoot) ??
      project.nearest(from, `${path}/__init__.py`, isRoot));
  if (names.length === 0 || (module && !module.endsWith('__init__.py'))) return [module];
  const folder = module ? dirname(module) : dots ? join(dirname(from), '../'.repeat(dots - 1), path || '.') : path;
  return names.map((name) => project.find(join(folder, name), ENDINGS) ?? module);
};
