import { posix } from 'node:path';
import { plural } from '@shared/plural';
import { anyOf, ecosystemNamed, languageOf } from '@/code-index/languages';
import { describeFile } from '../../analysis/descriptions';
import { type Module, shortNames } from '../../analysis/modules';
import type { Project } from '../../analysis/project';
import { type Edge, flowchart } from '../diagram';
import { aboutFile, type Claim, claim, list, orElse, paragraph, type Section, section } from '../section';
import { code, codeSeries, described, series } from '../wording';
import { languagesOf, topOf } from './common';

const DIAGRAM_MODULES = 12;
const DIAGRAM_ARROWS = 26;
const WEB_ENTRY = anyOf(({ paths }) => paths?.webEntry);

function entryPoints({ manifests, product }: Project): Claim[] {
  const programs = manifests.flatMap(({ programs, folder }) =>
    programs.map((program) => ({ ...program, target: posix.join(folder, program.value) })),
  );
  const isMain = (path: string) => /(main|app|cli|server|program)_*\.\w+$/i.test(path);
  const starts = product
    .filter(
      ({ facts, importers, path }) =>
        facts.start && (isMain(path) || importers === 0 || !languageOf(path)?.habits?.importedScriptsAreLibraries),
    )
    .filter(({ path }) => !programs.some(({ target }) => target === path))
    .toSorted((a, b) => Number(isMain(b.path)) - Number(isMain(a.path)));
  const libraries = manifests.flatMap((manifest): Claim[] => {
    const { library, name, ecosystem, folder, programs } = manifest;
    if (library && programs.some(({ value }) => value === library.value)) return [];
    if (library)
      return [claim(`The main file of the package ${code(library.name)} is ${code(library.value)}`, library)];
    const stem = name?.replace(/.*\//, '') ?? '';
    const usual = ecosystemNamed(ecosystem)?.libraryFiles?.(stem, manifest);
    const file = product.find(({ path }) => usual?.some((candidate) => posix.join(folder, candidate) === path));
    return name && file && file.lines > 0 ? [aboutFile(topOf(file.path), `The top of the package ${code(name)}`)] : [];
  });
  return [
    ...programs.map((program) =>
      claim(`The command ${code(program.name)}${program.value && ` starts in ${code(program.value)}`}`, program),
    ),
    ...product
      .filter(({ path }) => WEB_ENTRY.test(path))
      .map(({ path }) => aboutFile(topOf(path), 'Where a web server enters the application')),
    ...libraries,
    ...starts.map((file) =>
      aboutFile(
        { path: file.path, line: file.facts.start ?? 1 },
        described('Starts a program', describeFile(file)?.text, 120),
      ),
    ),
  ];
}

function strongestLinks(modules: Module[], nameOf: (path: string) => string): Edge[] {
  const shown = modules.filter(({ uses, usedBy }) => uses.size + usedBy.size > 0).slice(0, DIAGRAM_MODULES);
  return shown.flatMap((from) =>
    [...from.uses]
      .filter(([to]) => shown.includes(to))
      .toSorted((a, b) => b[1].files - a[1].files)
      .slice(0, Math.round(DIAGRAM_ARROWS / shown.length))
      .map(([to]): Edge => [nameOf(from.path), nameOf(to.path)]),
  );
}

function foundations(modules: Module[], nameOf: (path: string) => string): Claim[] {
  return modules
    .toSorted((a, b) => b.usedBy.size - a.usedBy.size)
    .slice(0, 5)
    .flatMap(({ path, usedBy }) => {
      const users = [...usedBy].toSorted((a, b) => b[1].files - a[1].files);
      return users[0]
        ? [
            claim(
              `${code(nameOf(path))} is used by ${codeSeries(
                users.map(([user]) => nameOf(user.path)),
                4,
              )}`,
              users[0][1],
            ),
          ]
        : [];
    });
}

/** Each pair is cited at its weaker direction, which is the one to remove. */
function cycles(modules: Module[], nameOf: (path: string) => string): Claim[] {
  return modules
    .filter(({ path, files }) => path !== files[0]?.path || !languageOf(path)?.habits?.filesShareNames)
    .flatMap((from) =>
      [...from.uses].flatMap(([to, link]) => {
        const back = to.uses.get(from);
        if (!back || (back.files - link.files || (from.path < to.path ? 1 : -1)) < 0) return [];
        const [one, other] = [code(nameOf(from.path)), code(nameOf(to.path))];
        return [
          claim(
            `${other} imports ${one} in ${plural(back.files, 'file')}, and ${one} imports it back in ${link.files}`,
            link,
          ),
        ];
      }),
    );
}

export function architecture(project: Project): Section[] {
  const { modules } = project;
  const nameOf = shortNames(modules.map(({ path }) => path));
  const edges = strongestLinks(modules, nameOf);
  const isPartial = edges.length < modules.reduce((sum, { uses }) => sum + uses.size, 0);
  const unlinked = languagesOf(project.product.filter(({ isLinked }) => !isLinked)).map(([language]) => language);
  const legend = `An arrow means "imports".${isPartial ? ' Only the strongest links of the most central modules are drawn.' : ''}`;
  return [
    orElse(section('Entry points', list(entryPoints(project), 8)), 'No program or main function was recognised.'),
    orElse(
      section('How the modules depend on each other', edges.length > 0 && paragraph(legend), flowchart(edges, 'TD')),
      unlinked.length > 0
        ? `Imports are not read in ${series(unlinked)}.`
        : 'No import from one module to another was found.',
    ),
    section('What the rest builds on', list(foundations(modules, nameOf), 5)),
    section('Modules that import each other', list(cycles(modules, nameOf), 5)),
  ];
}
