import { basename } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { defineTool } from '../../host/tool';
import { plannedOnce } from '../commands/planned';
import { envField, timeoutField } from '../commands/process-fields';
import { shortfallOf } from '../commands/shortfall';
import { existingLocation } from '../common/locations';
import { availabilityOf, type Choice, nearest, projectAt, projectsBelow } from './choose';
import { diagnosticFields, parseDiagnostics } from './diagnostics';
import { BUILDERS } from './recipes/builders';
import type { BuildRequest, Recipe } from './recipes/recipe';
import { DOTNET_PROJECT } from './recipes/toolchains';
import { intentOf, planStep, runStep, stepFields } from './step';

const input = z.object({
  path: z.string().max(4096).optional().describe('A folder, or a project file such as Cargo.toml; the root if omitted'),
  env: envField,
  timeout_ms: timeoutField(300_000),
  include_raw_output: z.boolean().default(false).describe('More of the output, even when errors were parsed'),
});

function ambiguous(choices: string[]): DeckhandError {
  return new DeckhandError('ambiguous_project', 'There are several projects to build.', 'Name one in path.', {
    choices,
  });
}

function dotnetTarget({ project }: Choice<Recipe<BuildRequest>>, named: string | undefined): string | undefined {
  if (named && DOTNET_PROJECT.test(named)) return named;
  const files = project.entries().filter((name) => DOTNET_PROJECT.test(name));
  const solutions = files.filter((name) => /\.slnx?$/.test(name));
  const candidates = solutions.length > 0 ? solutions : files;
  if (candidates.length > 1) throw ambiguous(candidates.map((name) => `${project.path}/${name}`));
  return candidates[0];
}

const plan = plannedOnce(async ({ path = '.', env }: z.output<typeof input>, context) => {
  const { root } = await context.workspace();
  const { location, isFolder } = existingLocation(root, path);
  const named = isFolder ? undefined : basename(location);
  const start = await projectAt(root, location);
  let choices = nearest(start, BUILDERS);
  if (choices.length === 0) {
    const below = projectsBelow(start, BUILDERS);
    if (below.length > 1) throw ambiguous(below);
    if (below[0]) choices = nearest(await projectAt(root, below[0]), BUILDERS);
  }
  const choice = choices.find(({ evidence }) => evidence === named) ?? choices[0];
  if (!choice) {
    throw new DeckhandError(
      'project_not_found',
      `Nothing at ${path} says how to build it.`,
      'Pass a folder with a build script, go.mod, Cargo.toml, pom.xml, pyproject.toml, .NET project or Makefile.',
    );
  }
  const target = choice.recipe.name === 'dotnet' ? dotnetTarget(choice, named) : undefined;
  return { ...planStep(choice, { target }, 'build_tool_unavailable'), givenEnv: env };
});

export const buildProject = defineTool({
  name: 'build_project',
  description:
    'Build the project with its own toolchain. Returns errors and warnings with file and line. ' +
    'Knows Node, Go, Cargo, Maven, .NET, Python and make.',
  keywords: `compile, bundle, package, rebuild, transpile, binary, executable, artifact, production,
    webpack, jar, dist, linker, does it compile, cargo build, release build, create executable,
    create binary, create artifacts, compile and`.split(/,\s+/),
  input,
  example: { path: 'backend' },
  effect: 'guarded',
  runsPrograms: true,
  intent: async (given, context) => intentOf([await plan(given, context)]),
  availability: ({ root }) => availabilityOf(root, BUILDERS, {}),
  async run(given, context) {
    const step = await plan(given, context);
    const outcome = await runStep(context, step, given.timeout_ms);
    const { success } = outcome;
    const findings = diagnosticFields(parseDiagnostics(outcome.text, step.project));
    const { error_count, warning_count } = findings;
    const summary = `The build ${success ? 'succeeded' : 'failed'}. Errors: ${error_count}, warnings: ${warning_count}.`;
    if (!success) context.reportShortfall(shortfallOf(outcome.command, { code: 'build_failed', message: summary }));
    return {
      success,
      summary,
      toolchain: step.name,
      ...findings,
      ...stepFields(step, outcome, !given.include_raw_output && (success || error_count > 0)),
    };
  },
});
