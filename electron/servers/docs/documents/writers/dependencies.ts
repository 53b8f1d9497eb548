import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import type { Dependency, Manifest } from '@/code-index/language-kit/manifest';
import { ecosystemNamed } from '@/code-index/languages';
import { findingsIn, type Project } from '../../analysis/project';
import { claim, list, paragraph, type Section, section } from '../section';
import { code, codeSeries } from '../wording';

const SHOWN_IN_FULL = 12;

/** Several languages import `foo-bar` as `foo_bar`. */
const importName = (name: string): string => name.toLowerCase().replaceAll('-', '_');

function ecosystemSection(project: Project, ecosystem: string, manifests: Manifest[]): Section {
  const { importers, separators = '/.:', bundles } = ecosystemNamed(ecosystem) ?? {};
  const own = new Set(project.manifests.map(({ name }) => name));
  const external = manifests.flatMap(({ dependencies }) => dependencies).filter(({ name }) => !own.has(name));
  const byName = [...groupBy(external, ({ name }) => name).values()];
  const files = project.product.filter(({ path }) => importers?.test(path));
  const imports = groupBy(
    findingsIn(files, (file) => file.imports.filter(({ targets }) => targets.length === 0)),
    ({ specifier }) => importName(specifier),
  );
  function usesOf({ name }: Dependency) {
    const wanted = importName(name);
    return [...imports].flatMap(([specifier, uses]) =>
      specifier.startsWith(wanted) && (specifier === wanted || separators.includes(specifier.charAt(wanted.length)))
        ? uses
        : [],
    );
  }

  const ranked = byName
    .map((entries) => entries.find(({ development }) => !development) ?? entries[0])
    .map((dependency) => ({ dependency, users: [...groupBy(usesOf(dependency), ({ path }) => path).values()] }))
    // A bundled library is declared for development, yet the product runs on it.
    .filter(({ dependency, users }) => !dependency.development || (bundles && users.length > 0))
    .toSorted((a, b) => b.users.length - a.users.length);
  const runtime = ranked.slice(0, SHOWN_IN_FULL).map(({ dependency, users }) => {
    const name = `${code(dependency.name)}${dependency.version && ` ${code(dependency.version)}`}`;
    const [first] = users[0] ?? [];
    return first
      ? {
          ...claim(`${name}, imported in ${plural(users.length, 'file')}`, dependency),
          also: { path: first.path, line: first.line },
        }
      : claim(name, dependency);
  });
  const rest = ranked.slice(SHOWN_IN_FULL).map(({ dependency }) => dependency);
  const forDevelopment = byName
    .map(([first]) => first)
    .filter(({ name }) => !ranked.some(({ dependency }) => dependency.name === name));
  const present = manifests.flatMap((manifest) => project.locks.get(manifest)?.path ?? []);
  return section(
    ecosystem,
    runtime.length > 0
      ? list(
          runtime,
          SHOWN_IN_FULL,
          files.length > 0 ? 'Used by the product, the most imported first.' : 'Used by the product.',
        )
      : paragraph('No library is declared for run time.'),
    rest[0] &&
      paragraph(
        `Also: ${codeSeries(
          rest.map(({ name }) => name),
          30,
        )}`,
        rest[0],
      ),
    forDevelopment[0] &&
      paragraph(
        `For development: ${codeSeries(
          forDevelopment.map(({ name }) => name),
          20,
        )}`,
        forDevelopment[0],
      ),
    present.length > 0 && paragraph(`Versions are locked in ${codeSeries(present)}.`),
  );
}

export function dependencies(project: Project): Section[] {
  const ecosystems = [...groupBy(project.manifests, ({ ecosystem }) => ecosystem)];
  if (ecosystems.length === 0)
    return [section('Libraries', paragraph('No package manifest that could be read was found.'))];
  return ecosystems.map(([ecosystem, manifests]) => ecosystemSection(project, ecosystem, manifests));
}
