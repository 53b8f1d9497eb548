import { parse } from 'node:path';
import { escapeRegex } from '@/platform/text/strings';
import { nodeTestCommand, passesOperands, runs, usesRunner, viaTestScript } from './package-scripts';
import type { Project } from './project';
import { REPORT, type TestRecipe, when } from './recipe';
import * as results from './test-results';
import { cargoSelection, mavenSelection } from './test-selection';
import { DOTNET, GO, makeTarget, MAVEN, maven, NODE, PYTHON, python, RUST, script } from './toolchains';

const isPython = (project: Project) => project.file(/^(pyproject\.toml|setup\.py)$/);
const hasPythonTests = (project: Project): string | undefined =>
  ['.', 'tests', 'test']
    .map((name) => project.at(`${project.folder}/${name}`).file(/^test_.*\.py$|_test\.py$/))
    .find(Boolean);

/** Jest's options to leave paths out would replace those of its config, and a second pattern widens the script's own. */
function jestPattern(project: Project, path: string | undefined): string[] {
  const wanted = escapeRegex(path?.replace(/^\.\/./, '') ?? '');
  const others = project.otherWorktrees.map(escapeRegex).join('|');
  if (!others || (!path && passesOperands(project, 'jest'))) return when(path, wanted);
  return [`^(?!(${escapeRegex(project.folder.replaceAll('\\', '/'))}/|\\./)?(${others})/).*${wanted}`];
}

export const TEST_RUNNERS: TestRecipe[] = [
  {
    ...NODE,
    name: 'vitest',
    detect: usesRunner('vitest'),
    command: (project, { filter_path, test_name, fail_fast, parallel, coverage, verbose }) =>
      viaTestScript(project, 'vitest', [
        ...when(filter_path, `${filter_path}`),
        ...project.otherWorktrees.map((path) => `--exclude=${path.replace(/[^\w/.-]/gu, '\\$&')}/**`),
        '--watch=false',
        `--reporter=${verbose ? 'verbose' : 'default'}`,
        '--reporter=json',
        `--outputFile.json=${REPORT}`,
        ...when(test_name, `--testNamePattern=${test_name}`),
        ...when(fail_fast, '--bail=1'),
        ...when(parallel, `--maxWorkers=${parallel}`),
        ...when(coverage, '--coverage.enabled'),
      ]),
    parse: results.jest,
  },
  {
    ...NODE,
    name: 'jest',
    detect: usesRunner('jest'),
    command: (project, { filter_path, test_name, fail_fast, parallel, coverage, verbose }) =>
      viaTestScript(project, 'jest', [
        '--json',
        `--outputFile=${REPORT}`,
        ...jestPattern(project, filter_path),
        ...when(test_name, `--testNamePattern=${test_name}`),
        ...when(fail_fast, '--bail'),
        ...when(parallel, `--maxWorkers=${parallel}`),
        ...when(coverage, '--coverage'),
        ...when(verbose, '--verbose'),
      ]),
    parse: results.jest,
  },
  {
    ...NODE,
    name: 'node:test',
    lacks: ['fail_fast', 'verbose'],
    detect: (project) => runs(project, '--test') && 'package.json',
    command(project, { filter_path, test_name, parallel, coverage }) {
      const options = [
        ...when(test_name, `--test-name-pattern=${test_name}`),
        ...when(parallel, `--test-concurrency=${parallel}`),
        ...when(coverage, '--experimental-test-coverage'),
      ];
      return nodeTestCommand(project, options, filter_path);
    },
    parse: results.nodeTest,
  },
  {
    ...PYTHON,
    name: 'pytest',
    detect: (project) =>
      project.file(/^pytest\.(ini|toml)$/) ??
      project.mentions(/pytest/, 'pyproject.toml', 'setup.cfg', 'tox.ini') ??
      ((isPython(project) ?? (project.isRoot && ![GO, RUST, MAVEN].some((other) => other.detect(project)))) &&
        (project.file(/^conftest\.py$/) ?? hasPythonTests(project))),
    command: (project, { filter_path, test_name, fail_fast, parallel, coverage, verbose }) => [
      python(project),
      '-m',
      'pytest',
      '-rfE',
      '--tb=short',
      ...project.otherWorktrees.map((path) => `--ignore=${path}`),
      '--color=no',
      `--verbosity=${verbose ? 1 : -1}`,
      ...when(test_name, `-k=${test_name}`),
      ...when(fail_fast, '--exitfirst'),
      ...when(parallel && parallel > 1, `--numprocesses=${parallel}`),
      ...when(coverage, '--cov'),
      ...when(filter_path, `${filter_path}`),
    ],
    parse: results.pytest,
  },
  {
    ...GO,
    name: 'go',
    command: (_project, { filter_path, test_name, fail_fast, parallel, coverage }) => [
      'go',
      'test',
      '-v',
      '-fullpath',
      ...when(test_name, `-run=${test_name}`),
      ...when(fail_fast, '-failfast'),
      ...when(parallel, `-p=${parallel}`),
      ...when(coverage, '-cover'),
      // A file cannot be built without the rest of its package.
      `./${filter_path ? `${filter_path}/` : ''}...`.replace(/[^/]+\.go\/\.\.\.$/, ''),
    ],
    parse: results.go,
  },
  {
    ...RUST,
    name: 'cargo',
    lacks: ['coverage'],
    command(_project, { filter_path, test_name, fail_fast, parallel, verbose }) {
      const { target, module } = cargoSelection(filter_path);
      const filter = (test_name ?? module)?.replace(/^-+/, '');
      return [
        'cargo',
        'test',
        ...target,
        ...when(!fail_fast, '--no-fail-fast'),
        '--',
        ...when(parallel, `--test-threads=${parallel}`),
        ...when(verbose, '--show-output'),
        ...when(filter, `${filter}`),
      ];
    },
    parse: results.cargo,
  },
  {
    ...MAVEN,
    name: 'maven',
    lacks: ['coverage', 'verbose'],
    command(project, { filter_path, test_name, fail_fast, parallel }) {
      const selection = mavenSelection(filter_path, test_name);
      return [
        ...maven(project),
        'test',
        fail_fast ? '-Dsurefire.skipAfterFailureCount=1' : '--fail-at-end',
        // Otherwise the first module that has no such test fails the build.
        ...when(selection, `-Dtest=${selection}`, '-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false'),
        ...when(parallel, `-DforkCount=${parallel}`),
      ];
    },
    parse: results.maven,
  },
  {
    ...DOTNET,
    name: 'dotnet',
    lacks: ['fail_fast'],
    command(_project, { filter_path, test_name, parallel, coverage, verbose }) {
      const parts = [filter_path && parse(filter_path).name, test_name].filter(Boolean);
      return [
        'dotnet',
        'test',
        ...when(parts.length > 0, '--filter', parts.map((part) => `FullyQualifiedName~${part}`).join('&')),
        ...when(parallel, `-maxcpucount:${parallel}`),
        ...when(coverage, '--collect', 'XPlat Code Coverage'),
        ...when(verbose, '--verbosity', 'normal'),
      ];
    },
    parse: results.dotnet,
  },
  ...[script('test'), makeTarget('test'), makeTarget('check')].map((recipe): TestRecipe => ({
    ...recipe,
    lacks: ['filter_path', 'test_name', 'fail_fast', 'parallel', 'coverage', 'verbose'],
    parse: results.anyRunner,
  })),
];
