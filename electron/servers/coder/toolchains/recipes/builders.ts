import { type BuildRequest, type Recipe, when } from './recipe';
import { DOTNET, GO, MAKEFILES, makeTarget, MAVEN, maven, PYTHON, python, RUST, script } from './toolchains';

export const BUILDERS: Recipe<BuildRequest>[] = [
  script('build'),
  { ...GO, name: 'go', command: () => ['go', 'build', './...'] },
  { ...RUST, name: 'cargo', command: () => ['cargo', 'build'] },
  { ...MAVEN, name: 'maven', command: (project) => [...maven(project), '-DskipTests', 'package'] },
  { ...DOTNET, name: 'dotnet', command: (_project, { target }) => ['dotnet', 'build', ...when(target, `./${target}`)] },
  {
    ...PYTHON,
    name: 'python',
    detect: (project) =>
      project.mentions(/^\[(build-system|project)\]/m, 'pyproject.toml') ?? project.file(/^setup\.py$/),
    command: (project) => [python(project), '-m', 'build'],
  },
  makeTarget('build'),
  {
    name: 'make',
    install: 'Install make.',
    detect: (project) => project.mentions(/./, ...MAKEFILES),
    command: () => ['make'],
  },
];
