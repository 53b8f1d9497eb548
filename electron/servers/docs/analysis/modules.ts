import { posix } from 'node:path';
import { groupBy } from '@shared/groups';
import type { Place } from '@/code-index/language-kit/text-file';
import type { SourceFile } from './source-files';

const SPLIT_SHARE = { package: 0.2, folder: 0.6 };
const SPLIT_ABOVE_FILES = 8;
/** Beside another as large, a folder of this size is still too much for one module. */
const LARGE = { files: 200, share: 0.25 };
const FEWEST_FOLDERS = 3;

export interface Link extends Place {
  /** How many files import across this link. `path` and `line` are the first of them. */
  files: number;
}

export interface Module {
  /** A folder or, in a project with too few of them, a file. */
  path: string;
  /** Most central first. */
  files: SourceFile[];
  uses: Map<Module, Link>;
  usedBy: Map<Module, Link>;
}

/** The folder directly under `folder` that holds `path`, or `folder` itself for a file directly in it. */
export function childFolder(folder: string, path: string): string {
  const end = path.indexOf('/', folder === '.' ? 0 : folder.length + 1);
  return end < 0 ? folder : path.slice(0, end);
}

/** Opens folders until each is a part worth describing: a package, or a folder of one that holds much of the code. */
function splitFolders(all: SourceFile[], packages: string[]): [string, SourceFile[]][] {
  function split(folder: string, files: SourceFile[], isPackageTop: boolean): [string, SourceFile[]][] {
    const holds = (share: number) => files.length > Math.max(SPLIT_ABOVE_FILES, all.length * share);
    const holdsPackages = packages.some((path) => path.startsWith(`${folder}/`));
    if (
      files.length < all.length &&
      !holdsPackages &&
      !(files.length > LARGE.files && holds(LARGE.share)) &&
      !holds(isPackageTop ? SPLIT_SHARE.package : SPLIT_SHARE.folder)
    ) {
      return [[folder, files]];
    }
    const children = groupBy(files, ({ path }) => childFolder(folder, path));
    return [...children].flatMap(([child, inside]) =>
      child === folder
        ? [[child, inside]]
        : split(child, inside, packages.includes(child) || (isPackageTop && children.size === 1)),
    );
  }
  return split('.', all, true);
}

/** Groups ranked files into modules, the one with the most central code first. */
export function findModules(files: SourceFile[], packageFolders: string[]): Module[] {
  const folders = splitFolders(files, packageFolders);
  const groups = folders.length >= FEWEST_FOLDERS ? folders : [...groupBy(files, ({ path }) => path)];
  const modules = groups.map(([path, inside]): Module => ({ path, files: inside, uses: new Map(), usedBy: new Map() }));
  const moduleOf = new Map(modules.flatMap((module) => module.files.map(({ path }) => [path, module])));
  for (const from of modules) {
    for (const { path, imports } of from.files) {
      const reached = imports.flatMap(({ line, targets }) =>
        targets.map((target) => ({ line, module: moduleOf.get(target) })),
      );
      for (const [to, [{ line }]] of groupBy(reached, ({ module }) => module)) {
        if (!to || to === from) continue;
        const link = from.uses.get(to) ?? { path, line, files: 0 };
        link.files += 1;
        from.uses.set(to, link);
        to.usedBy.set(from, link);
      }
    }
  }
  const weight = (module: Module) => module.files.reduce((sum, file) => sum + file.importance, 0);
  return modules.toSorted((a, b) => weight(b) - weight(a));
}

/** Short names for paths that share a long stem, as Java packages do. */
export function shortNames(paths: string[]): (path: string) => string {
  const byName = groupBy(paths, (path) => posix.basename(path));
  return (path) => {
    const steps = path.split('/');
    if (path === '.') return '(root)';
    return steps.length > 3 && byName.get(posix.basename(path))?.length === 1 ? `…/${steps.at(-1)}` : path;
  };
}
