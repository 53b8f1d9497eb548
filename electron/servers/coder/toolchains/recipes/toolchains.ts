import { relativePosix } from '@/platform/files/paths';
import { escapeRegex } from '@/platform/text/strings';
import { runScript } from './package-scripts';
import type { Project } from './project';
import { type Recipe, when } from './recipe';

// What the recipes of a toolchain share. In each list of recipes, the first that applies is the default.

export const NODE = {
  files: /\.[cm]?[jt]sx?$/,
  install: "Install the project's packages with its package manager.",
  // Otherwise pnpm 11 installs packages before it runs a script.
  env: { pnpm_config_verify_deps_before_run: 'false' },
};
export const PYTHON = { files: /\.pyi?$/, install: "Install it in the project's .venv with pip." };
export const GO = {
  files: /\.go$/,
  install: 'Install Go from go.dev.',
  detect: (project: Project) => project.file(/^go\.mod$/),
};
export const RUST = {
  files: /\.rs$/,
  install: 'Install Rust, with clippy and rustfmt, from rustup.rs.',
  detect: (project: Project) => project.file(/^Cargo\.toml$/),
};
export const MAVEN = {
  files: /\.(java|kt|scala)$/,
  install: 'Install a JDK and Maven.',
  detect: (project: Project) => project.file(/^pom\.xml$/),
};
export const DOTNET_PROJECT = /\.(slnx?|[cf]sproj|vbproj)$/;
export const DOTNET = {
  files: /\.(cs|fs|vb)$/,
  install: 'Install the .NET SDK.',
  detect: (project: Project) => project.file(DOTNET_PROJECT),
  // Build servers would stay behind and hold the output pipes.
  env: {
    DOTNET_CLI_UI_LANGUAGE: 'en',
    DOTNET_NOLOGO: '1',
    DOTNET_CLI_TELEMETRY_OPTOUT: '1',
    MSBUILDDISABLENODEREUSE: '1',
    UseSharedCompilation: 'false',
  },
};

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
export const makeTarget = (target: string): Recipe<unknown> => ({
  name: `make:${target}`,
  install: 'Install make.',
  detect: (project) => project.mentions(new RegExp(`^([\\w.-]+ )*${target}( [\\w.-]+)* *:(?!=)`, 'm'), ...MAKEFILES),
  command: () => ['make', target],
});

export const script = (name: string): Recipe<unknown> => ({
  ...NODE,
  name: `script:${name}`,
  // `npm init` writes a test script that only fails.
  detect: (project) => !(project.script(name) ?? 'no test specified').includes('no test specified') && 'package.json',
  command: (project) => runScript(project, name),
});

export const python = (project: Project): string =>
  process.platform !== 'win32' && project.program('python3') ? 'python3' : 'python';

/** The highest project that has this one among its modules, at any depth. */
function reactorOf(module: Project): Project {
  const lists = (above: Project): boolean =>
    new RegExp(`<module>\\s*(\\./)?${escapeRegex(relativePosix(above.folder, module.folder))}/?\\s*<`).test(
      above.text('pom.xml'),
    );
  const parent = module.upwards().slice(1).find(lists);
  return parent ? reactorOf(parent) : module;
}

/** On its own, a module would take the modules that it needs from the local repository, where they are old or missing. */
export function maven(project: Project): string[] {
  const reactor = reactorOf(project);
  const up = reactor === project ? '' : `${relativePosix(project.folder, reactor.folder)}/`;
  return [
    project.program(`./${up}mvnw`) ? `./${up}mvnw` : 'mvn',
    '--batch-mode',
    '--no-transfer-progress',
    ...when(
      up,
      '--file',
      `${up}pom.xml`,
      `--projects=./${relativePosix(reactor.folder, project.folder)}`,
      '--also-make',
    ),
  ];
}

export const usesRuff = (project: Project) =>
  project.file(/^\.?ruff\.toml$/) ?? project.mentions(/^\[tool\.ruff/m, 'pyproject.toml');
export const usesEslint = (project: Project) => project.file(/^(eslint\.config\.|\.eslintrc)/);
export const usesBiome = (project: Project) => project.file(/^biome\.jsonc?$/);

export const RUFF_CHECK = ['ruff', 'check', '--output-format=concise', '--force-exclude'];
export const BIOME_OPTIONS = ['--reporter=github', '--max-diagnostics=none', '--no-errors-on-unmatched'];
