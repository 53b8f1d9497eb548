import { parse } from 'smol-toml';
import type { Project } from './project';
import { type StyleRecipe, when } from './recipe';
import {
  BIOME_OPTIONS,
  DOTNET,
  GO,
  NODE,
  PYTHON,
  RUFF_CHECK,
  RUST,
  usesBiome,
  usesEslint,
  usesRuff,
} from './toolchains';

const edition = (project: Project): string =>
  project
    .upwards()
    .map((above) => /^edition *= *"(\d+)"/m.exec(above.text('Cargo.toml'))?.[1])
    .find(Boolean) ?? '2015';
const configured = (option: string, config?: string): string[] => when(config, `${option}=${config}`);
const BIOME = { ...NODE, files: /\.([cm]?[jt]sx?|jsonc?|css|graphql)$/, configs: /^biome\.jsonc?$/, detect: usesBiome };
const usesBlack = (project: Project) => project.mentions(/^\[tool\.black/m, 'pyproject.toml');

/** Black formats every file that it is given by name, whatever its config excludes. */
function blackExclusions(project: Project): string | undefined {
  let settings: Record<string, unknown> = {};
  try {
    settings = (parse(project.text('pyproject.toml')) as { tool?: { black?: typeof settings } }).tool?.black ?? {};
  } catch {
    // Black reports it.
  }
  return Object.entries(settings)
    .filter(([key]) => key.endsWith('exclude'))
    .map(([, pattern]) => String(pattern))
    .map((pattern) => (/\n|^\(\?x\)/.test(pattern) ? `(?x:${pattern.replace('(?x)', '')}\n)` : `(?-x:${pattern})`))
    .join('|');
}

/** Python has no one standard tool, so a project that chose none gets Ruff if it is installed. */
const ruffOrUnchosen = (project: Project) => usesRuff(project) ?? (project.isRoot && project.program('ruff') && 'PATH');

export const STYLERS: StyleRecipe[] = [
  {
    ...BIOME,
    name: 'biome lint',
    role: 'lint',
    command: (_project, { files, fix, config }) => [
      'biome',
      'lint',
      ...BIOME_OPTIONS,
      ...when(fix, '--write'),
      ...configured('--config-path', config),
      ...files,
    ],
  },
  {
    ...NODE,
    name: 'eslint',
    role: 'lint',
    configs: /eslint/,
    detect: usesEslint,
    command: (_project, { files, fix, config }) => [
      'eslint',
      ...when(fix, '--fix'),
      ...configured('--config', config),
      ...files,
    ],
  },
  {
    ...PYTHON,
    name: 'ruff check',
    role: 'lint',
    configs: /\.toml$/,
    detect: ruffOrUnchosen,
    command: (_project, { files, fix, config, ignore }) => [
      ...RUFF_CHECK,
      fix ? '--fix' : '--no-fix',
      ...when(ignore?.length, `--extend-ignore=${ignore}`),
      ...configured('--config', config),
      ...files,
    ],
  },
  {
    ...NODE,
    name: 'prettier',
    role: 'format',
    files: /\.([cm]?[jt]sx?|json[c5]?|s?css|less|mdx?|html?|vue|ya?ml|graphql)$/,
    configs: /prettier/,
    detect: (project) =>
      project.file(/^(\.prettierrc|prettier\.config\.)/) ??
      ('prettier' in project.manifest() ? 'package.json' : project.dependsOn('prettier')),
    command: (_project, { files, fix, config }) => [
      'prettier',
      fix ? '--write' : '--list-different',
      ...configured('--config', config),
      ...files,
    ],
  },
  {
    ...BIOME,
    name: 'biome format',
    role: 'format',
    command: (_project, { files, fix, config }) => [
      'biome',
      'format',
      ...BIOME_OPTIONS,
      ...when(fix, '--write'),
      ...configured('--config-path', config),
      ...files,
    ],
  },
  {
    ...PYTHON,
    name: 'black',
    role: 'format',
    configs: /^pyproject\.toml$/,
    detect: usesBlack,
    command: (project, { files, fix, config }) => [
      'black',
      ...when(!config, ...configured('--force-exclude', blackExclusions(project))),
      ...when(!fix, '--check'),
      ...configured('--config', config),
      ...files,
    ],
  },
  {
    ...PYTHON,
    name: 'ruff format',
    role: 'format',
    configs: /\.toml$/,
    detect: ruffOrUnchosen,
    command: (_project, { files, fix, config }) => [
      'ruff',
      'format',
      '--force-exclude',
      ...when(!fix, '--diff'),
      ...configured('--config', config),
      ...files,
    ],
  },
  {
    ...GO,
    name: 'gofmt',
    role: 'format',
    command: (_project, { files, fix }) => ['gofmt', '-l', ...when(fix, '-w'), ...files],
  },
  {
    ...RUST,
    name: 'rustfmt',
    role: 'format',
    configs: /rustfmt\.toml$/,
    command: (project, { files, fix, config }) => [
      // Otherwise it also rewrites every module that a file declares.
      'rustfmt',
      '--config=skip_children=true',
      `--edition=${edition(project)}`,
      ...when(!fix, '--check', '-l'),
      ...configured('--config-path', config),
      ...files,
    ],
  },
  {
    ...DOTNET,
    name: 'dotnet format',
    role: 'format',
    files: /\.(cs|vb)$/,
    command: (_project, { files, fix }) => [
      'dotnet',
      'format',
      'whitespace',
      '--folder',
      ...when(!fix, '--verify-no-changes'),
      '--include',
      ...files,
    ],
  },
];
