import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { isMove, type Move, type Step } from '@/history/changes/step';
import { realLocation } from '@/platform/files/confine';
import { expandHome, isInside } from '@/platform/files/paths';
import { settingsIn } from '@/platform/git/config-file';
import { findGitDirectory } from '@/platform/git/git-folder';
import { installFolder } from '@/platform/processes/runtime';
import { enclosingProject } from '@/platform/project-files/project-roots';
import { hasGuardedName } from './guarded-names';
import { entryStats, isFolderStep, pathsOf } from './steps';

export { hasGuardedName };

/** Where the links among the guarded entries of `folder` lead. */
function linkTargets(root: string, folder: string, depth: number): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    const leadsToGuarded = hasGuardedName(path) || (path === '.config' && entry.isDirectory());
    if (!leadsToGuarded || (folder === '.git' && !['hooks', 'config'].includes(entry.name))) return [];
    try {
      if (entry.isSymbolicLink()) return [realLocation(join(root, path))];
      return entry.isDirectory() && depth > 1 ? linkTargets(root, path, depth - 1) : [];
    } catch {
      // Nothing is run through a link that loops or a folder that this user cannot read.
      return [];
    }
  });
}

const NAMED_PATHS = '^(core\\.(hookspath|fsmonitor)|include(if\\..*)?\\.path)$';

/**
 * The hooks and the monitor that the repository's or the user's git config names, and the files that it includes.
 * Each file is asked about alone, since an include that is missing or whose condition fails today may count tomorrow.
 */
function gitPrograms(root: string): string[] {
  const top = enclosingProject(root) ?? root;
  const { gitDirectory = join(top, '.git'), ownDirectory = gitDirectory } = findGitDirectory(top) ?? {};
  const configs = new Set([
    join(gitDirectory, 'config'),
    join(ownDirectory, 'config.worktree'),
    join(homedir(), '.gitconfig'),
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'config'),
  ]);
  const programs: string[] = [];
  for (const file of configs) {
    for (const { key, value } of settingsIn(file, NAMED_PATHS)) {
      const isInclude = key.startsWith('include');
      const location = realLocation(resolve(isInclude ? dirname(file) : top, expandHome(value)));
      if (isInclude) configs.add(location);
      else programs.push(location);
    }
  }
  return [...programs, ...configs];
}

/** Places with ordinary names that are run all the same. */
function guardedLocations(root: string): string[] {
  return [installFolder, ...gitPrograms(root), ...linkTargets(root, '', 3)].filter((location) =>
    isInside(root, location),
  );
}

/** The first thing inside a moved folder that has a guarded name in the place that it leaves or in the one that it reaches. */
function guardedInside(root: string, { from, path }: Move): string | undefined {
  const folders = entryStats(join(root, from))?.isDirectory() ? [''] : [];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, from, folder), { withFileTypes: true })) {
      const inner = `${folder}/${entry.name}`;
      if (hasGuardedName(from + inner) || hasGuardedName(path + inner)) return from + inner;
      if (entry.isDirectory()) folders.push(inner);
    }
  }
  return undefined;
}

/** The steps that change what something else will run, each with a remark if its own paths do not show why. */
export function guardedSteps(root: string, steps: Step[]): Map<Step, string> {
  const fileSteps = steps.filter((each) => !isFolderStep(each));
  let locations: string[];
  try {
    locations = guardedLocations(root);
  } catch (error) {
    if (!(error instanceof DeckhandError && error.code === 'git_unavailable')) throw error;
    const remark = `Any file could be a git hook, because ${error.message} ${error.action}\n`;
    return new Map(fileSteps.map((step, index) => [step, index === 0 ? remark : '']));
  }
  const isGuarded = (path: string, moved: boolean): boolean => {
    const location = join(root, path);
    const reaches = (guarded: string) => isInside(guarded, location) || (moved && isInside(location, guarded));
    return hasGuardedName(path) || locations.some(reaches);
  };
  const guarded = new Map<Step, string>();
  for (const step of fileSteps) {
    if (pathsOf(step).some((path) => isGuarded(path, isMove(step)))) guarded.set(step, '');
    else {
      const inside = isMove(step) && guardedInside(root, step);
      if (inside) guarded.set(step, `The folder holds ${inside}.\n`);
    }
  }
  return guarded;
}
