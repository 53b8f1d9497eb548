import { posix } from 'node:path';
import {
  byPath,
  foldersAbove,
  type ImportRules,
  importsBy,
  type LinkedFiles,
  type Links,
  type PathResolver,
} from '../../language-kit/links';
import { entriesAt, textAt, textsAt, valueAt } from '../../language-kit/loose-data';

const { dirname, join } = posix;

const SCRIPT_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.d.ts', '.json'];
const SCRIPT_ENDINGS = ['', ...SCRIPT_EXTENSIONS, ...SCRIPT_EXTENSIONS.map((extension) => `/index${extension}`)];

/** Where a specifier may lead by the `tsconfig.json` files around `from`, and by the project's own packages. */
function* scriptLocations(project: LinkedFiles, from: string, specifier: string): Generator<string> {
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

const resolveScript: PathResolver = (project, from, { specifier }) => {
  for (const location of scriptLocations(project, from, specifier)) {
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

export const CONFIG_FILES: ImportRules['configFiles'] = [
  [/^package\.json$/, ({ json }) => ({ package: textAt(json(), 'name') })],
  [/^[tj]sconfig.*\.json$/, ({ json }) => compilerLinks(json())],
];

const SCRIPT_IMPORT = /\b(?:from|import)[ (]['"]([^'"\n]+)['"]/g;

/** For a component whose script stands amid markup. */
export const COMPONENT_IMPORTS: ImportRules = {
  fromText: (source) => ({ imports: importsBy(source, SCRIPT_IMPORT) }),
  resolver: scriptResolver,
};
