import { posix } from 'node:path';
import {
  byPath,
  foldersAbove,
  type ImportRules,
  type LinkedFile,
  type LinkedFiles,
  type Links,
  type PathResolver,
} from '../../language-kit/links';
import { entriesAt, textAt, textsAt, valueAt } from '../../language-kit/loose-data';

const { dirname, join } = posix;

const SCRIPT_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.d.ts', '.json'];
const SCRIPT_ENDINGS = ['', ...SCRIPT_EXTENSIONS, ...SCRIPT_EXTENSIONS.map((extension) => `/index${extension}`)];

/** What the patterns make of a specifier. The one that spells out most of it comes first. */
function aliased(aliases: Links['aliases'] = [], specifier: string): string[] {
  const fixedLength = (pattern: string): number => `${pattern}*`.indexOf('*');
  return aliases
    .toSorted(([a], [b]) => fixedLength(b) - fixedLength(a))
    .flatMap(([pattern, targets]) => {
      const [prefix = '', suffix] = pattern.split('*');
      const fits =
        suffix === undefined ? specifier === prefix : specifier.startsWith(prefix) && specifier.endsWith(suffix);
      const rest = specifier.slice(prefix.length, specifier.length - (suffix?.length ?? 0));
      return fits ? targets.map((target) => target.replaceAll('*', () => rest)) : [];
    });
}

/** A manifest often names what a build writes, and the project holds its source. */
function* packageLocations({ path, aliases }: LinkedFile, subpath: string): Generator<string> {
  for (const target of aliased(aliases, subpath)) {
    const built = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm?|cjs|types|src)\/)?(.*?)(?:\.d\.[cm]?ts)?$/.exec(
      target,
    )?.[1];
    if (built) yield join(dirname(path), 'src', built);
    yield join(dirname(path), target);
  }
}

/** SvelteKit and Nuxt write these into a `tsconfig.json` that is not checked in. */
const FRAMEWORK_ALIASES: [config: string, aliases: Links['aliases']][] = [
  [
    'svelte.config',
    [
      ['$lib', ['src/lib']],
      ['$lib/*', ['src/lib/*']],
    ],
  ],
  [
    'vite.config',
    [
      ['$lib', ['src/lib']],
      ['$lib/*', ['src/lib/*']],
    ],
  ],
  [
    'nuxt.config',
    [
      ['~/*', ['app/*', '*']],
      ['@/*', ['app/*', '*']],
      ['~~/*', ['*']],
      ['@@/*', ['*']],
      ['#shared/*', ['shared/*']],
    ],
  ],
];

/** Where a specifier may lead by the config files around `from`, and by the project's own packages. */
function* scriptLocations(project: LinkedFiles, from: string, specifier: string): Generator<string> {
  if (specifier.startsWith('.')) return yield join(dirname(from), specifier);
  const folders = foldersAbove(from);
  for (const folder of folders) {
    for (const name of ['tsconfig.json', 'tsconfig.app.json', 'tsconfig.base.json', 'jsconfig.json']) {
      const { aliases, baseUrl } = project.files.get(join(folder, name)) ?? {};
      for (const target of aliased(aliases, specifier)) yield join(folder, baseUrl ?? '.', target);
      if (baseUrl) yield join(folder, baseUrl, specifier);
    }
    if (!/^(\$lib|#|[~@]+\/)/.test(specifier)) continue;
    for (const [config, aliases] of FRAMEWORK_ALIASES) {
      if (!project.find(join(folder, config), SCRIPT_EXTENSIONS)) continue;
      for (const target of aliased(aliases, specifier)) yield join(folder, target);
    }
  }
  if (specifier.startsWith('#')) {
    const [own] = folders.flatMap((folder) => project.files.get(join(folder, 'package.json')) ?? []);
    if (own) yield* packageLocations(own, specifier);
  }
  for (const manifest of project.named('package.json')) {
    const { path, package: name } = manifest;
    if (!name || !`${specifier}/`.startsWith(`${name}/`)) continue;
    yield* packageLocations(manifest, `.${specifier.slice(name.length)}`);
    for (const folder of ['src', '.', 'lib']) yield join(dirname(path), folder, specifier.slice(name.length));
  }
}

const resolveScript: PathResolver = (project, from, { specifier }) => {
  for (const location of scriptLocations(project, from, specifier.replace(/\?.*/, ''))) {
    const base = location.replace(/\/$/, '');
    // TypeScript imports a file under the name that it has once compiled.
    const target =
      project.find(base, SCRIPT_ENDINGS) ?? project.find(base.replace(/\.[cm]?jsx?$/, ''), SCRIPT_EXTENSIONS);
    if (target) return [target];
  }
  return [];
};

export const scriptResolver = byPath(resolveScript);

function compilerLinks(config: unknown): Links {
  const options = valueAt(config, 'compilerOptions');
  return {
    baseUrl: textAt(options, 'baseUrl'),
    aliases: entriesAt(options, 'paths').map(([pattern, targets]) => [pattern, textsAt(targets)]),
  };
}

/** Under any condition, with declarations last. */
function targetsOf(entry: unknown): string[] {
  if (typeof entry === 'string') return [entry];
  const targets = Object.values(entry ?? {}).flatMap(targetsOf);
  const isDeclaration = (target: string): number => Number(/\.d\.[cm]?ts$/.test(target));
  return targets.toSorted((a, b) => isDeclaration(a) - isDeclaration(b));
}

function packageLinks(manifest: unknown): Links {
  const subpaths = entriesAt(manifest, 'exports').filter(([key]) => key.startsWith('.'));
  const main = valueAt(manifest, 'exports') ?? [textAt(manifest, 'module'), textAt(manifest, 'main')];
  const entries = [...entriesAt(manifest, 'imports'), ...(subpaths.length > 0 ? subpaths : [['.', main] as const])];
  return { package: textAt(manifest, 'name'), aliases: entries.map(([key, entry]) => [key, targetsOf(entry)]) };
}

export const CONFIG_FILES: ImportRules['configFiles'] = [
  [/^package\.json$/, ({ json }) => packageLinks(json())],
  [/^[tj]sconfig.*\.json$/, ({ json }) => compilerLinks(json())],
];
