import { posix } from 'node:path';
import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import { describeFolder } from '../../analysis/descriptions';
import { childFolder } from '../../analysis/modules';
import type { Project } from '../../analysis/project';
import type { Role } from '../../analysis/roles';
import type { SourceFile } from '../../analysis/source-files';
import { type Claim, claim, firstOf, list, orElse, type Section, section } from '../section';
import { code, codeSeries, described, series } from '../wording';
import { largestFirst, topOf } from './common';

const OPEN_ABOVE_FILES = 12;
const ROLE_NAMES: Record<Role, string> = {
  product: '',
  test: 'tests',
  fixture: 'test data',
  example: 'examples',
  docs: 'documentation',
  tooling: 'tooling',
  migration: 'database migrations',
  translation: 'translations',
  vendored: 'third-party code',
  generated: 'generated code',
};

/** Steps through folders that hold nothing but one other folder. */
function firstFork(folder: string, files: SourceFile[]): string {
  const [only, ...others] = new Set(files.map(({ path }) => childFolder(folder, path)));
  return only && only !== folder && others.length === 0 ? firstFork(only, files) : folder;
}

function contents(files: SourceFile[]): string {
  const [role, withRole] =
    largestFirst(groupBy(files, (file) => (file.role === 'fixture' ? 'test' : file.role)))[0] ?? [];
  const kinds = largestFirst(
    groupBy(files, ({ language, path }) => language ?? (posix.extname(path) && code(posix.extname(path)))),
  );
  const mostly = series(kinds.filter(([kind, some]) => kind && some.length > files.length / 3).map(([kind]) => kind));
  const isPlaceholder = files.every(({ path }) => /\/\.(git)?(ignore|keep)$/.test(path));
  const purpose = role && withRole?.length === files.length && !isPlaceholder && ROLE_NAMES[role];
  return [purpose, plural(files.length, 'file'), mostly].filter(Boolean).join('; ');
}

function folderClaims(project: Project, parent: string, files: SourceFile[], depth: number): Claim[] {
  const weight = (inside: SourceFile[]) => inside.filter(({ role, language }) => role === 'product' && language).length;
  return largestFirst(groupBy(files, ({ path }) => childFolder(parent, path)))
    .filter(([folder]) => folder !== parent)
    .toSorted((a, b) => weight(b[1]) - weight(a[1]))
    .map(([child, inside]) => {
      const folder = firstFork(child, inside);
      const description = describeFolder(project, folder);
      const name = code(`${posix.relative(parent, folder)}/`);
      const isWorthOpening =
        depth < 3 && weight(inside) > Math.max(OPEN_ABOVE_FILES, depth * project.product.length * 0.2);
      const details = isWorthOpening ? firstOf(folderClaims(project, folder, inside, depth + 1), 12) : undefined;
      return claim(described(`${name} (${contents(inside)})`, description?.text, 140), description, details);
    });
}

export function fileStructure(project: Project): Section[] {
  const atRoot = project.files.filter(({ path }) => !path.includes('/'));
  const rootCode = atRoot.filter(({ language, role }) => language && role === 'product');
  const rootClaims = [
    ...(rootCode[0]
      ? [
          claim(
            `Code: ${codeSeries(
              rootCode.map(({ path }) => path),
              10,
            )}`,
            topOf(rootCode[0].path),
          ),
        ]
      : []),
    ...project.manifests
      .filter(({ folder }) => folder === '.')
      .map(({ ecosystem, path }) => claim(`${ecosystem} manifest`, topOf(path))),
  ];
  return [
    orElse(
      section(
        'Folders',
        list(folderClaims(project, '.', project.files, 0), 20, 'Those with the most product code come first.'),
      ),
      'There are no folders.',
    ),
    section('In the root folder', list(rootClaims, 8)),
  ];
}
