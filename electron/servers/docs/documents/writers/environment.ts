import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import type { TextFile } from '@/code-index/language-kit/text-file';
import { gather } from '@/code-index/languages';
import { ENV_TEMPLATE } from '@/platform/secrets/secret-files';
import { findingsIn, type Project } from '../../analysis/project';
import { roleOf } from '../../analysis/roles';
import { type Claim, claim, list, orElse, type Section, section } from '../section';
import { code, codeSeries } from '../wording';
import { largestFirst } from './common';

const VARIABLE_FILES = gather(({ tools }) => tools?.variableFiles);

/** Real `.env` files are never opened: they are private to one machine. */
export function exampleEnvironmentFiles({ repository }: Project): string[] {
  return repository.matching(ENV_TEMPLATE).filter((path) => roleOf(path) === 'tooling');
}

const namesIn = (pattern: RegExp) => (file: TextFile) =>
  [...file.matches(pattern)].map(({ groups: [name = ''], ...place }) => ({ name, ...place }));

function byName(uses: { name: string; path: string; line: number }[]): Claim[] {
  return largestFirst(groupBy(uses, ({ name }) => name)).map(([name, places]) => {
    const files = new Set(places.map(({ path }) => path)).size;
    return claim(`${code(name)}${files > 1 ? `, in ${plural(files, 'file')}` : ''}`, places[0]);
  });
}

export function environment(project: Project): Section[] {
  const { files, repository, delivery } = project;
  const readBy = (...roles: string[]) =>
    findingsIn(
      files.filter(({ role }) => roles.includes(role)),
      ({ facts }) => facts.variables,
    );
  const read = [
    ...readBy('product'),
    ...VARIABLE_FILES.flatMap(([path, pattern]) => repository.parseAll(path, namesIn(pattern))),
  ];
  const known = new Set(read.map(({ name }) => name));
  const isOther = ({ name }: { name: string }) => !known.has(name);
  const examples = exampleEnvironmentFiles(project).flatMap(
    (path) => repository.parse(path, namesIn(/^\s*(?:#\s*)?(?:export\s+)?([A-Z][A-Z\d_]{0,80})\s*=(?!=)/)) ?? [],
  );
  const composeFiles = new Set(delivery.services.map(({ path }) => path));
  const inCompose = [...composeFiles].flatMap(
    (path) => repository.parse(path, namesIn(/^[^#]*?(?<!\$)\$\{(\w+)/)) ?? [],
  );
  const unlisted = examples[0] ? [...known].filter((name) => !examples.some((example) => example.name === name)) : [];
  const secrets = delivery.pipelines.flatMap((pipeline) => pipeline.secrets);
  return [
    orElse(
      section('Read by the product', list(byName(read), 40, 'Names only; values are never copied.')),
      'No environment variable was found by a literal name in the product code.',
    ),
    section(
      'Missing from the example file',
      list(unlisted.length > 0 ? [claim(codeSeries(unlisted, 15), examples[0])] : [], 1),
    ),
    section('Other names in the example file', list(byName(examples.filter(isOther)), 20)),
    section('Read by Docker Compose', list(byName(inCompose.filter(isOther)), 15)),
    section('Read by tests and tooling', list(byName(readBy('test', 'tooling').filter(isOther)), 12)),
    section('Secrets that CI expects', list(byName(secrets), 15)),
  ];
}
