import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import { isOtherWorktree } from '@/platform/project-files/other-worktrees';
import type { Availability } from '../../host/tool';
import { commandEnvironment } from '../commands/environment';
import { existingLocation } from '../common/locations';
import { Project } from './recipes/project';
import type { Recipe } from './recipes/recipe';

export interface Choice<Chosen> {
  project: Project;
  recipe: Chosen;
  /** What showed that it applies. */
  evidence: string;
}

type AnyRecipe = Pick<Recipe, 'name' | 'detect'>;

/** The folder at `path`, or the one that holds the file there. */
export async function projectAt(root: string, path = '.'): Promise<Project> {
  const { location, isFolder } = existingLocation(root, path);
  return new Project(root, isFolder ? location : dirname(location), await commandEnvironment());
}

function applying<Chosen extends AnyRecipe>(project: Project, recipes: Chosen[]): Choice<Chosen>[] {
  return recipes.flatMap((recipe) => {
    const evidence = recipe.detect(project);
    return evidence ? [{ project, recipe, evidence }] : [];
  });
}

/** The recipes that apply in the nearest folder, going up from `start`, where any does. */
export function nearest<Chosen extends AnyRecipe>(start: Project, recipes: Chosen[]): Choice<Chosen>[] {
  for (const project of start.upwards()) {
    const choices = applying(project, recipes);
    if (choices.length > 0) return choices;
  }
  return [];
}

/** The paths of the projects up to two folders below `start`, to offer when it is none itself. */
export function projectsBelow(start: Project, recipes: AnyRecipe[], depth = 2): string[] {
  return readdirSync(start.folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name))
    .filter(({ name }) => !isOtherWorktree(start.root, join(start.folder, name)))
    .slice(0, 40)
    .flatMap(({ name }) => {
      const project = start.at(join(start.folder, name));
      if (applying(project, recipes).length > 0) return [project.path];
      return depth > 1 ? projectsBelow(project, recipes, depth - 1) : [];
    })
    .slice(0, 40);
}

/** For get_capabilities: which of `recipes` the workspace uses, and what is missing to run them. */
export async function availabilityOf<Request>(
  root: string,
  recipes: Recipe<Request>[],
  request: Request,
): Promise<Availability> {
  try {
    const project = await projectAt(root);
    const used = applying(project, recipes).map(({ recipe }) => recipe);
    const ready = used.filter((recipe) => project.program(recipe.command(project, request)[0] ?? ''));
    if (ready.length > 0) return { available: true, note: `Uses ${ready.map(({ name }) => name).join(', ')}` };
    if (used[0]) return { available: false, note: `${used[0].name} is not installed. ${used[0].install}` };
    const below = projectsBelow(project, recipes);
    if (below.length > 0) return { available: true, note: `Pass a path in one of: ${below.slice(0, 5).join(', ')}` };
    return { available: false, note: `The project has set up none of: ${recipes.map(({ name }) => name).join(', ')}` };
  } catch (error) {
    return { available: false, note: messageOf(error) };
  }
}
