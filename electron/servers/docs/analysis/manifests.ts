import type { Ecosystem } from '@/code-index/language-kit/ecosystem';
import { type Manifest, manifestOf } from '@/code-index/language-kit/manifest';
import { ECOSYSTEMS } from '@/code-index/languages';
import type { RepositoryFiles } from './repository-files';
import { roleOf } from './roles';

function manifestsOf(files: RepositoryFiles, ecosystem: Ecosystem): Manifest[] {
  const isOwn = (path: string) =>
    roleOf(path.replace(/[^/]*$/, '')) === 'product' || ecosystem.testManifests?.test(path);
  return ecosystem.manifests.flatMap(([name, read]) =>
    files
      .matching(name)
      .filter(isOwn)
      .flatMap(
        (path) =>
          files.parse(path, (file) => {
            const details = read(file);
            return details && manifestOf(file, ecosystem.name, details);
          }) ?? [],
      ),
  );
}

function withCatalog(files: RepositoryFiles, { catalog }: Ecosystem, manifests: Manifest[]): Manifest[] {
  const [complete] = catalog ? files.parseAll(...catalog) : [];
  return manifests.map((manifest) => ({
    ...manifest,
    dependencies: manifest.dependencies.map((dependency) => ({ ...dependency, ...complete?.(dependency) })),
  }));
}

/** The project's own manifests, outermost first. Those of examples, fixtures and vendored code are not its own. */
export function readManifests(files: RepositoryFiles): Manifest[] {
  const manifests = ECOSYSTEMS.flatMap((ecosystem) => withCatalog(files, ecosystem, manifestsOf(files, ecosystem)));
  const depth = ({ path }: Manifest) => path.split('/').length;
  return manifests.toSorted((a, b) => depth(a) - depth(b) || Number(!a.name) - Number(!b.name));
}
