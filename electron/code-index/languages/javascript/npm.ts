import type { Ecosystem } from '../../language-kit/ecosystem';
import { textAt, valueAt } from '../../language-kit/loose-data';
import { type Catalog, declared, type ManifestDetails, readJsonManifest } from '../../language-kit/manifest';
import type { TextFile } from '../../language-kit/text-file';

function readPackageJson(file: TextFile): ManifestDetails {
  const { json, section, dependencies, common } = readJsonManifest(file);
  return {
    ...common,
    runtimes: [
      ...section('engines'),
      ...declared(file, 'package manager', textAt(json, 'packageManager')?.split('+')[0], '"packageManager"'),
    ],
    dependencies: [
      ...['dependencies', 'peerDependencies', 'optionalDependencies'].flatMap((key) => dependencies(key, false)),
      ...dependencies('devDependencies', true),
    ],
    programs: [
      ...section('bin'),
      ...declared(file, common.name?.split('/').at(-1) ?? 'bin', textAt(json, 'bin'), '"bin"'),
    ],
    library: declared(
      file,
      common.name ?? 'the package',
      textAt(json, 'main') ?? textAt(json, 'exports') ?? textAt(json, 'exports', '.'),
      /"(main|exports)"\s*:/,
    )[0],
    tools: ['prettier', 'eslintConfig', 'jest', 'mocha', 'xo']
      .filter((key) => valueAt(json, key))
      .flatMap((key) => declared(file, key.replace('Config', ''), key, new RegExp(`"${key}"\\s*:\\s*\\{`))),
  };
}

function readPnpmCatalog(file: TextFile): Catalog {
  const workspace = file.yaml();
  return ({ name, version }) => {
    if (!version.startsWith('catalog:')) return undefined;
    const catalog = version.slice('catalog:'.length) || 'default';
    const unnamed = catalog === 'default' ? textAt(workspace, 'catalog', name) : undefined;
    return { version: textAt(workspace, 'catalogs', catalog, name) ?? unnamed ?? version };
  };
}

export const npm: Ecosystem = {
  name: 'npm',
  manifests: [[/(^|\/)package\.json$/, readPackageJson]],
  catalog: [/^pnpm-workspace\.yaml$/, readPnpmCatalog],
  lockFiles: {
    'pnpm-lock.yaml': 'pnpm',
    'yarn.lock': 'yarn',
    'bun.lock': 'bun',
    'bun.lockb': 'bun',
    'package-lock.json': 'npm',
  },
  commands({ runtimes }, { lockedBy }) {
    const pinned = runtimes.find(({ name }) => name === 'package manager')?.value.split('@')[0];
    const tool = pinned ?? lockedBy ?? 'npm';
    return { install: `${tool} install`, runScript: `${tool} run` };
  },
  libraryFiles: () => ['index.js'],
  importers: /\.([cm]?[jt]sx?|vue|svelte)$/,
  separators: '/',
  bundles: true,
};
