import { posix } from 'node:path';
import { groupBy } from '@shared/groups';
import { comparableName, type Definition } from '@/code-index/facts/outline';
import type { Place } from '@/code-index/language-kit/text-file';
import { anyOf } from '@/code-index/languages';
import { type Project, README } from './project';
import { readIntro } from './prose';
import type { SourceFile } from './source-files';

export type Description = Place & { text: string };

/** Files whose header comment speaks for their whole folder. */
const FRONT_FILE = anyOf(({ paths }) => paths?.folderFront);

/** The header comment or, failing that, the doc comment of the definition that the file is named after. */
export function describeFile({ path, facts: { summary }, definitions }: SourceFile): Description | undefined {
  if (summary) return { path, ...summary };
  const stem = comparableName(posix.parse(path).name);
  const namesake = definitions.find(({ name, doc }) => doc && comparableName(name) === stem);
  return namesake?.doc ? { path, line: namesake.line, text: namesake.doc } : undefined;
}

/** What the project itself says about a folder: in its manifest, its front file or its README. */
export function describeFolder({ manifests, files, repository }: Project, folder: string): Description | undefined {
  if (folder === '.') return undefined;
  const declared = manifests.find((manifest) => manifest.folder === folder && manifest.description)?.description;
  if (declared) return declared;
  const prefix = `${folder}/`;
  const inside = files.filter(({ path }) => path.startsWith(prefix));
  const front = inside.find(
    ({ path, role, facts: { summary } }) =>
      summary &&
      role !== 'generated' &&
      (FRONT_FILE.test(path.slice(folder.length + 1)) ||
        (posix.dirname(path) === folder && summary.text.startsWith('Package '))),
  );
  if (front) return describeFile(front);
  const readme = inside.find(({ path }) => README.test(path) && posix.dirname(path) === folder);
  return readme && repository.parse(readme.path, readIntro);
}

/** The definitions that say most about some files: central, large and documented ones first, spread over the files. */
export function keyDefinitions(files: SourceFile[]): (Definition & Place)[] {
  const ranked = files
    .flatMap(({ path, definitions, importance }) =>
      definitions.map((definition, index) => ({
        ...definition,
        path,
        weight: definition.weight * Math.sqrt(importance / (index + 1)),
      })),
    )
    .toSorted((a, b) => b.weight - a.weight);
  return [...groupBy(ranked, ({ name }) => name).values()].map(([best]) => best);
}
