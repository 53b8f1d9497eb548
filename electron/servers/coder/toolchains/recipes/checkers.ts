import { escapeRegex } from '@/platform/text/strings';
import type { Project } from './project';
import { type Recipe, when } from './recipe';
import {
  BIOME_OPTIONS,
  DOTNET,
  GO,
  makeTarget,
  MAVEN,
  maven,
  NODE,
  PYTHON,
  RUFF_CHECK,
  RUST,
  script,
  usesBiome,
  usesEslint,
  usesRuff,
} from './toolchains';

const MYPY_TARGETS = /^\[(tool\.)?mypy\](\r?\n(?!\[).*)*?\r?\n(files|packages|modules) *=/m;

function tscMode(project: Project): string[] {
  const config = project.text('tsconfig.json');
  // A config that only refers to others checks nothing without --build.
  if (!/"(files|include)"\s*:\s*\[\s*\]/.test(config) || /"(files|include)"\s*:\s*\[\s*"/.test(config))
    return ['--noEmit'];
  const referred = [...config.matchAll(/"path"\s*:\s*"(.*?)"/g)].flatMap(([, path = '']) => [
    path,
    `${path}/tsconfig.json`,
  ]);
  // Where those refer to each other, tsc needs the declarations that it emits, and refuses --noEmit.
  return ['--build', ...when(!project.mentions(/"references"\s*:\s*\[\s*\{/, ...referred), '--noEmit')];
}

const worktreeGlobs = (project: Project): string[] =>
  project.otherWorktrees.map((path) => `${path.replace(/[*?[\]{}()!]/g, '\\$&')}/**`);

/** A script that fixes what it finds would rewrite files, with no way to undo it. */
const checkingScript = (name: string): Recipe => ({
  ...script(name),
  detect: (project) => !/\s--(fix|write)(?![\w=-])/.test(project.script(name) ?? '') && script(name).detect(project),
});

export const CHECKERS: Recipe[] = [
  ...['typecheck', 'check', 'lint'].map(checkingScript),
  // A project's config may turn fixing on.
  {
    ...PYTHON,
    name: 'ruff',
    detect: usesRuff,
    command: (project) => [
      ...RUFF_CHECK,
      '--no-fix',
      ...worktreeGlobs(project).map((glob) => `--extend-exclude=${glob}`),
    ],
  },
  {
    ...PYTHON,
    name: 'mypy',
    detect: (project) =>
      project.file(/^\.?mypy\.ini$/) ?? project.mentions(/^\[(tool\.)?mypy/m, 'pyproject.toml', 'setup.cfg'),
    command: (project) => [
      'mypy',
      '--show-column-numbers',
      '--no-pretty',
      ...project.otherWorktrees.map((path) => `--exclude=^${escapeRegex(path)}/`),
      ...when(!project.mentions(MYPY_TARGETS, 'mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'), '.'),
    ],
  },
  ...['check', 'lint', 'typecheck', 'validate'].map(makeTarget),
  {
    ...NODE,
    name: 'tsc_no_emit',
    detect: (project) => project.file(/^tsconfig\.json$/),
    command: (project) => ['tsc', ...tscMode(project), '--pretty', 'false'],
  },
  {
    ...NODE,
    name: 'eslint',
    detect: usesEslint,
    command: (project) => ['eslint', '.', ...worktreeGlobs(project).map((glob) => `--ignore-pattern=${glob}`)],
  },
  { ...NODE, name: 'biome', detect: usesBiome, command: () => ['biome', 'lint', ...BIOME_OPTIONS] },
  { ...GO, name: 'go_vet', command: () => ['go', 'vet', './...'] },
  { ...RUST, name: 'cargo_check', command: () => ['cargo', 'check', '--all-targets'] },
  { ...RUST, name: 'clippy', command: () => ['cargo', 'clippy', '--all-targets'] },
  { ...MAVEN, name: 'maven_compile', command: (project) => [...maven(project), 'test-compile'] },
  { ...DOTNET, name: 'dotnet_build', command: () => ['dotnet', 'build'] },
];
