import { basename, dirname, relative } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { relativePosix } from '@/platform/files/paths';
import type { ToolContext } from '../../host/tool';
import { refuseReadOnlyWorkspaces } from '../changes/read-only-workspaces';
import { existingLocation } from '../common/locations';
import { type Choice, nearest, projectAt } from './choose';
import { filesUnder } from './list-files';
import { asOperand, type StyleRecipe } from './recipes/recipe';
import { STYLERS } from './recipes/stylers';
import { planStep, type Step } from './step';

const MAX_FILES = 5000;
/** cmd.exe takes 8,191 characters, after quoting. */
const MAX_OPERANDS_LENGTH = process.platform === 'win32' ? 4000 : 100_000;

export interface StyleOptions {
  paths: string[];
  fix: boolean;
  only?: RegExp;
  config_file?: string;
  ignore?: string[];
}

export interface StyleStep extends Step {
  role: StyleRecipe['role'];
  locations: string[];
}

export interface StylePlan {
  steps: StyleStep[];
  tools_skipped: { tool: string; reason: string }[];
  /** Files that were named, and that no tool of the project handles. */
  unsupported_files: string[];
}

function batches(locations: string[], folder: string): string[][] {
  const all: string[][] = [];
  let length = Infinity;
  for (const location of locations) {
    const added = relative(folder, location).length + 10;
    length += added;
    if (length > MAX_OPERANDS_LENGTH) {
      all.push([]);
      length = added;
    }
    all.at(-1)?.push(location);
  }
  return all;
}

/** Gives each file to the linters and the formatter that are set up nearest to it. */
export async function planStyle(
  { paths, only, config_file, ...request }: StyleOptions,
  context: ToolContext,
): Promise<StylePlan> {
  const { root } = await context.workspace();
  const top = await projectAt(root);
  const config = config_file && existingLocation(root, config_file).location;
  const takesConfig = (recipe: StyleRecipe): boolean => Boolean(config && recipe.configs?.test(basename(config)));
  if (config && !STYLERS.some(takesConfig)) {
    throw new DeckhandError(
      'invalid_config',
      `No known tool reads ${config_file}.`,
      "Pass a file under its tool's usual name.",
    );
  }
  const recipes = STYLERS.map((recipe): StyleRecipe => ({
    ...recipe,
    detect: (project) =>
      recipe.detect(project) || (project.isRoot && takesConfig(recipe) && recipe.name !== 'black' && 'config_file'),
  }));

  const given = paths.map((path) => existingLocation(root, path));
  const listed = await Promise.all(
    given.map(({ location, isFolder }) => (isFolder ? filesUnder(location, context.signal) : [location])),
  );
  const groups = new Map<string, Choice<StyleRecipe> & { locations: string[] }>();
  const choicesByKind = new Map<string, Choice<StyleRecipe>[]>();
  const selected = new Set<string>();
  for (const location of new Set(listed.flat().filter((file) => only?.test(file) ?? true))) {
    const fitting = recipes.filter(({ files }) => files.test(location));
    const kind = `${dirname(location)}\0${fitting.map(({ name }) => name)}`;
    if (!choicesByKind.has(kind)) {
      const start = top.at(dirname(location));
      const withRole = (wanted: string) =>
        nearest(
          start,
          fitting.filter(({ role }) => role === wanted),
        );
      choicesByKind.set(kind, [...withRole('lint'), ...withRole('format').slice(0, 1)]);
    }
    for (const choice of choicesByKind.get(kind) ?? []) {
      const key = `${choice.project.folder}\0${choice.recipe.name}`;
      const group = groups.get(key) ?? { ...choice, locations: [] };
      groups.set(key, group);
      group.locations.push(location);
      selected.add(location);
    }
  }
  if (selected.size > MAX_FILES) {
    throw new DeckhandError(
      'too_many_files',
      `That is ${selected.size} files; the limit is ${MAX_FILES}.`,
      'Go folder by folder.',
    );
  }
  if (request.fix) refuseReadOnlyWorkspaces(root, [...selected]);

  const unsupported = given.filter(({ location, isFolder }) => !isFolder && !selected.has(location));
  const plan: StylePlan = {
    steps: [],
    tools_skipped: [],
    unsupported_files: unsupported.map(({ location }) => relativePosix(root, location)),
  };
  let firstProblem: unknown;
  // Formatters go last, to tidy up after the linters' fixes.
  for (const group of [...groups.values()].toSorted((a, b) => recipes.indexOf(a.recipe) - recipes.indexOf(b.recipe))) {
    const { project, recipe } = group;
    try {
      for (const locations of batches(group.locations, project.folder)) {
        const files = locations.map((location) => asOperand(relativePosix(project.folder, location)));
        const step = planStep(group, { ...request, files, config: takesConfig(recipe) ? config : undefined });
        plan.steps.push({ ...step, role: recipe.role, locations });
      }
    } catch (error) {
      firstProblem ??= error;
      plan.tools_skipped.push({ tool: recipe.name, reason: `It is not installed. ${recipe.install}` });
    }
  }
  if (plan.steps.length > 0) return plan;
  throw (
    firstProblem ??
    new DeckhandError(
      'unsupported_language',
      'The project has set up no formatter or linter for these files.',
      `Set up one of ${STYLERS.map(({ name }) => name).join(', ')}; pass config_file; or use terminal_exec.`,
    )
  );
}
