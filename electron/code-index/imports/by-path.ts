import { posix } from 'node:path';
import type { LanguageId, SourceImport } from '../language-kit/symbols';
import { foldersAbove, type Project } from './project';

const { basename, dirname, join } = posix;

type Resolver = (project: Project, from: string, entry: SourceImport) => (string | undefined)[];

const SCRIPT_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.d.ts', '.json'];
const SCRIPT_ENDINGS = ['', ...SCRIPT_EXTENSIONS, ...SCRIPT_EXTENSIONS.map((extension) => `/index${extension}`)];

/** Where a specifier may lead by the `tsconfig.json` files around `from`, and by the project's own packages. */
function* scriptLocations(project: Project, from: string, specifier: string): Generator<string> {
  if (specifier.startsWith('.')) return yield join(dirname(from), specifier);
  for (const folder of foldersAbove(from)) {
    for (const name of ['tsconfig.json', 'tsconfig.app.json', 'tsconfig.base.json', 'jsconfig.json']) {
      const { aliases = [], baseUrl } = project.files.get(join(folder, name)) ?? {};
      for (const [pattern, targets] of aliases) {
        const [prefix = '', suffix] = pattern.split('*');
        if (suffix === undefined ? specifier !== prefix : !specifier.startsWith(prefix)) continue;
        const rest = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
        for (const target of targets)
          yield join(
            folder,
            baseUrl ?? '.',
            target.replace('*', () => rest),
          );
      }
      if (baseUrl) yield join(folder, baseUrl, specifier);
    }
  }
  for (const { path, package: name } of project.named('package.json')) {
    if (!name || !`${specifier}/`.startsWith(`${name}/`)) continue;
    for (const folder of ['src', '.', 'lib']) yield join(dirname(path), folder, specifier.slice(name.length));
  }
}

const script: Resolver = (project, from, { specifier }) => {
  for (const location of scriptLocations(project, from, specifier)) {
    const base = location.replace(/\/$/, '');
    // TypeScript imports a file under the name that it has once compiled.
    const target =
      project.find(base, SCRIPT_ENDINGS) ?? project.find(base.replace(/\.[cm]?jsx?$/, ''), SCRIPT_EXTENSIONS);
    if (target) return [target];
  }
  return [];
};

const PYTHON_ENDINGS = ['.py', '/__init__.py', '.pyi'];

const python: Resolver = (project, from, { specifier, names }) => {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const path = specifier.slice(dots).replaceAll('.', '/');
  // A folder that is not itself a package can be on the import path.
  const isRoot = (prefix: string): boolean =>
    !project.files.has(`${prefix}__init__.py`) &&
    (from.startsWith(prefix) ||
      /(^|\/)(src|lib)\/$/.test(prefix) ||
      project.files.has(`${prefix}${path.split('/', 1)[0]}/__init__.py`));
  const module = dots
    ? project.find(join(dirname(from), '../'.repeat(dots - 1), path || '.'), PYTHON_ENDINGS)
    : (project.find(path, PYTHON_ENDINGS) ??
      project.nearest(from, `${path}.py`, isRoot) ??
      project.nearest(from, `${path}/__init__.py`, isRoot));
  if (names.length === 0 || (module && !module.endsWith('__init__.py'))) return [module];
  const folder = module ? dirname(module) : dots ? join(dirname(from), '../'.repeat(dots - 1), path || '.') : path;
  return names.map((name) => project.find(join(folder, name), PYTHON_ENDINGS) ?? module);
};

/** `a::{b, c::d}` gives `a::b` and `a::c::d`. */
function pathsInUseTree(tree: string): string[][] {
  const paths: string[][] = [];
  const prefixes: string[][] = [[]];
  for (const [, written = '', mark] of tree.replace(/\/\/.*|\s+as\s+\w+/g, '').matchAll(/([^{},]*)([{},]|$)/g)) {
    const steps = written.match(/\w+/g) ?? [];
    const path = [...(prefixes.at(-1) ?? []), ...steps];
    if (mark === '{') prefixes.push(path);
    else if (steps.length > 0) paths.push(path);
    if (mark === '}') prefixes.pop();
  }
  return paths;
}

const RUST_ENDINGS = ['.rs', '/mod.rs', '/lib.rs', '/main.rs'];

const rust: Resolver = (project, from, { specifier }) => {
  const own = /^(mod|lib|main)\.rs$/.test(basename(from)) ? dirname(from) : from.slice(0, -'.rs'.length);
  return pathsInUseTree(specifier).map(([first = '', ...rest]) => {
    const crate = project.named('Cargo.toml').find((manifest) => manifest.package === first);
    let module: string | undefined;
    if (first === 'crate') module = foldersAbove(from).find((folder) => project.find(folder, ['/lib.rs', '/main.rs']));
    else if (first === 'self') module = own;
    else if (first === 'super') module = dirname(own);
    else module = crate ? join(dirname(crate.path), 'src') : join(own, first);
    let target = module && project.find(module, RUST_ENDINGS);
    for (const step of rest) {
      if (!module || !target) break;
      module = step === 'super' ? dirname(module) : join(module, step);
      target = project.find(module, RUST_ENDINGS) ?? target;
    }
    return target;
  });
};

const header: Resolver = (project, from, { specifier }) => [
  project.find(join(dirname(from), specifier), ['']) ?? project.nearest(from, specifier),
];

const ruby: Resolver = (project, from, { specifier }) => [
  specifier.startsWith('.')
    ? project.find(join(dirname(from), specifier), ['.rb', ''])
    : project.nearest(from, `${specifier}.rb`, (prefix) => /(^|\/)(lib|test|spec)\/$/.test(prefix)),
];

const php: Resolver = (project, from, { specifier }) =>
  specifier.startsWith('./') ? [project.find(join(dirname(from), specifier), [''])] : [];

/** For the languages whose imports name files. */
export const PATH_RESOLVERS: Partial<Record<LanguageId, Resolver>> = {
  typescript: script,
  tsx: script,
  javascript: script,
  python,
  rust,
  c: header,
  cpp: header,
  ruby,
  php,
};
