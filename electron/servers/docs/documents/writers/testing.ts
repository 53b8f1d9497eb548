import { groupBy } from '@shared/groups';
import { plural } from '@shared/plural';
import { anyOf, gather, languageOf } from '@/code-index/languages';
import { childFolder } from '../../analysis/modules';
import { findingsIn, ownFiles, type Project } from '../../analysis/project';
import type { SourceFile } from '../../analysis/source-files';
import { aboutFile, type Claim, claim, list, orElse, type Section, section } from '../section';
import { code } from '../wording';
import { folderName, recognised, taskClaims } from './common';

const FRAMEWORKS = anyOf(({ tools }) => tools?.testLibraries, /testcontainers/);
const CONFIG_FILES: [string, RegExp][] = [
  ['Test runner settings', anyOf(({ tools }) => tools?.testSettings)],
  ...gather(({ tools }) => tools?.testSupport),
  ['Coverage settings', anyOf(({ tools }) => tools?.coverageSettings, /(^|\/)\.?codecov\.ya?ml/)],
];
const TEST_WORD = anyOf(({ tools }) => tools?.testCommand, /tests?|verify/);
const RUNS_TESTS = new RegExp(
  String.raw`^(?!.*\b(install|add)\b)(?!(test|echo|if|mkdir|cp|rm|git) ).*(?<![\w.=-])(${TEST_WORD.source})(?![\w/=]|\.(?!sh|py))`,
);

const testFiles = (project: Project): SourceFile[] =>
  ownFiles(project).filter(
    ({ role, path, facts }) => facts.tests && (role === 'test' || languageOf(path)?.habits?.testsBesideCode),
  );

const casesIn = (files: SourceFile[]): number => files.reduce((sum, { facts }) => sum + (facts.tests ?? 0), 0);
const totals = (files: SourceFile[]): string => `${plural(casesIn(files), 'test')} in ${plural(files.length, 'file')}`;

export function testTotals(project: Project): string | undefined {
  const files = testFiles(project);
  if (files.length > 0) return totals(files);
  const uncounted = project.files.filter(({ role, language }) => role === 'test' && language).length;
  return uncounted > 0 ? `${plural(uncounted, 'test file')}, in a style whose cases are not counted` : undefined;
}

function places(project: Project): Claim[] {
  const home = (path: string) =>
    /^(.*?(^|\/)(tests?|__tests__|spec|e2e))\//.exec(path)?.[1] ??
    project.modules.find((module) => path.startsWith(`${module.path}/`))?.path ??
    childFolder('.', path);
  return [...groupBy(testFiles(project), ({ path }) => home(path))]
    .toSorted((a, b) => casesIn(b[1]) - casesIn(a[1]))
    .map(([folder, files]) => {
      const largest = files.reduce((most, file) => (casesIn([file]) > casesIn([most]) ? file : most));
      return claim(`${totals(files)} under ${folderName(folder)}`, {
        path: largest.path,
        line: largest.facts.firstTest ?? 1,
      });
    });
}

export function testing(project: Project): Section[] {
  const { manifests, delivery } = project;
  const named = manifests
    .flatMap(({ dependencies, tools }) => [...dependencies, ...tools])
    .filter(({ name }) => FRAMEWORKS.test(name));
  const frameworks = [...groupBy(named, ({ name }) => name)].map(([name, [first]]) => claim(code(name), first));
  const steps = delivery.pipelines
    .flatMap(({ jobs }) => jobs.flatMap((job) => job.steps))
    .filter(({ command }) => RUNS_TESTS.test(command.slice(0, 300)) && !/^[\w./-]+@/.test(command));
  const inCi = [...groupBy(steps, ({ command }) => command)].map(([command, [first]]) =>
    claim(code(command, 120), first),
  );
  const disabled = findingsIn(testFiles(project), ({ facts }) => facts.disabledTests?.map((line) => ({ line })));
  const disabledByFile = [...groupBy(disabled, ({ path }) => path).values()].toSorted((a, b) => b.length - a.length);
  const total = testTotals(project);
  return [
    orElse(
      section(
        'Where the tests are',
        list(
          places(project),
          10,
          `${total}, counted as written: a parameterised test counts once, and one made by a macro or a loop may be missed.`,
        ),
      ),
      total ? `${total}.` : 'No tests were found.',
    ),
    section('Run them', list(taskClaims(project, 'test'), 8)),
    section('What CI runs', list(inCi, 6)),
    section('Tools', list([...frameworks, ...recognised(project, CONFIG_FILES)], 10)),
    section(
      'Skipped or expected to fail',
      list(
        disabledByFile.map((marks) => aboutFile(marks[0], plural(marks.length, 'test or suite', 'tests or suites'))),
        5,
      ),
    ),
  ];
}
