import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { realLocation } from '../files/confine';
import { ancestors, isInside, relativePosix } from '../files/paths';
import { findGitDirectory } from '../git/git-folder';
import { stampAt, type Tracked, trackedIn } from '../git/tracked';
import { listedWorktrees, worktreeRecords } from '../git/worktrees';
import { isOtherWorktree } from './other-worktrees';
import { enclosingProject } from './project-roots';
import { runRipgrep } from './ripgrep';
import { foldersOf, GENERATED_FOLDERS, keepOut, onlyRules, withRules } from './rules';

const WALK_LIMIT_MS = 10_000;
export const UNCOMPARED = 'the look for them ran out of time, or could not write to the temporary folder';
const GIT_AT_ONCE = 8;
const IN_GENERATED_FOLDER = new RegExp(`(^|/)(${GENERATED_FOLDERS.join('|').replaceAll('.', '\\.')})/`);
/** The walk shows each nested checkout by its `.git` file, or by the HEAD in its `.git` folder. */
const CHECKOUT_MARK = /^(.+)\/\.git(\/HEAD)?$/s;

export interface Checkout {
  /** Its top, or the root if that lies below the top. */
  folder: string;
  ownDirectory: string;
  tracked: Tracked;
}

/** Where the project's files differ from what a walk by the ignore files finds. Paths are from the root. */
export interface Survey {
  /** Other worktrees, which the walk must stay out of. */
  worktrees: string[];
  /** Tracked files that the walk misses. */
  hidden: string[];
  /** Why `hidden` may be incomplete. */
  problems: string[];
  checkouts: Checkout[];
  /** By location, the stamps of the files that say where worktrees are. */
  gitStamps: Map<string, string>;
  /** By path, those of each ignore file that is or could be there, and of tracked files that are missing. */
  treeStamps: Map<string, string>;
  takenAt: number;
}

async function walk(root: string, args: string[]): Promise<Set<string> | undefined> {
  const paths = new Set<string>();
  const skipped = [...GENERATED_FOLDERS, '**/.git/*'].map((folder) => `--glob=!${folder}/`);
  const { cutShort } = await runRipgrep(root, ['--files', '--null', '--hidden', ...skipped, ...args], {
    separator: '\0',
    timeoutMs: WALK_LIMIT_MS,
    onRecord: (path) => void paths.add(path),
  });
  return cutShort ? undefined : paths;
}

/** Adds the checkout whose top is `top`, with its worktrees, and returns the folders of its submodules. */
async function addCheckout(root: string, survey: Survey, top: string): Promise<string[]> {
  const note = (location: string) => survey.gitStamps.set(location, stampAt(location));
  const found = stampAt(join(top, '.git')) ? findGitDirectory(top) : undefined;
  if (!found) {
    note(join(top, '.git'));
    return [];
  }
  const { gitDirectory, ownDirectory } = found;
  note(join(gitDirectory, 'worktrees'));
  worktreeRecords(gitDirectory).forEach(note);
  for (const folder of listedWorktrees(gitDirectory).filter((each) => each !== root && isInside(root, each))) {
    note(join(folder, '.git'));
    if (isOtherWorktree(root, folder)) survey.worktrees.push(relativePosix(root, folder));
  }
  const folder = isInside(root, top) ? top : root;
  const tracked = await trackedIn(folder, ownDirectory);
  survey.checkouts.push({ folder, ownDirectory, tracked });
  if (tracked.problem) survey.problems.push(`git could not list the files of ${top}: ${tracked.problem}`);
  // A link in the place of a submodule could lead out of the project, or round in a circle.
  return tracked.submodules
    .map((path) => join(folder, path))
    .filter((each) => entryAt(each)?.isDirectory() && realLocation(each) === each);
}

async function addNestedCheckouts(root: string, survey: Survey, tops: string[]): Promise<void> {
  const waiting = new Set(tops);
  const seen = new Set<string>();
  while (waiting.size > 0) {
    const batch = [...waiting].slice(0, GIT_AT_ONCE).map(async (top) => {
      waiting.delete(top);
      seen.add(top);
      if (survey.worktrees.some((path) => isInside(join(root, path), top))) return [];
      if (!isOtherWorktree(root, top)) return addCheckout(root, survey, top);
      survey.worktrees.push(relativePosix(root, top));
      return [];
    });
    for (const top of (await Promise.all(batch)).flat()) if (!seen.has(top)) waiting.add(top);
  }
}

function entryAt(location: string) {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function trackedPaths(root: string, { checkouts }: Survey): string[] {
  return checkouts.flatMap(({ folder, tracked }) => {
    const prefix = folder === root ? '' : `${relativePosix(root, folder)}/`;
    return tracked.files.map((path) => prefix + path).filter((path) => !IN_GENERATED_FOLDER.test(path));
  });
}

/** The tracked files that exist and are not among `walked`. Notes all that could change that answer. */
function missedFiles(root: string, survey: Survey, walked: Set<string>): string[] {
  function note(path: string): void {
    const stamp = stampAt(join(root, path));
    // The walk may have come before the change, so this survey serves only once.
    const isRecent = stamp && (entryAt(join(root, path))?.ctimeMs ?? 0) >= survey.takenAt - 20;
    survey.treeStamps.set(path, isRecent ? 'changing' : stamp);
  }
  const tracked = trackedPaths(root, survey);
  const missed = tracked.filter((path) => !walked.has(path));
  const gone = new Set<string>();
  // Folders first, so that what a sparse checkout leaves out costs one look for each folder at its edge.
  for (const path of [...foldersOf(missed), ...missed]) {
    const isInGoneFolder = gone.has(posix.dirname(path));
    if (!isInGoneFolder && entryAt(join(root, path))) continue;
    gone.add(path);
    if (!isInGoneFolder) survey.treeStamps.set(path, '');
  }
  for (const folder of ['.', ...foldersOf(tracked)]) if (!gone.has(folder)) note(posix.join(folder, '.gitignore'));
  const top = enclosingProject(root);
  if (top) {
    const above = [...ancestors(root)]
      .filter((folder) => isInside(top, folder))
      .map((each) => join(each, '.gitignore'));
    const excludes = join(findGitDirectory(top)?.gitDirectory ?? top, 'info', 'exclude');
    for (const location of [...above, excludes]) note(relativePosix(root, location));
  }
  return missed.filter((path) => !gone.has(path));
}

/** Leaves out what `.ignore` names, since that file is there to hide tracked files from searches. */
async function hiddenByGitRules(root: string, missed: string[]): Promise<string[] | undefined> {
  if (missed.length === 0) return [];
  const found = await withRules(onlyRules(missed), (rules) => walk(root, ['--no-ignore-vcs', rules]));
  return found && missed.filter((path) => found.has(path)).sort();
}

/** Compares git's lists with a real walk, since ripgrep does not read every ignore rule as git does. */
export async function surveyProject(root: string): Promise<Survey> {
  const survey: Survey = {
    worktrees: [],
    hidden: [],
    problems: [],
    checkouts: [],
    gitStamps: new Map(),
    treeStamps: new Map(),
    takenAt: Date.now(),
  };
  const top = enclosingProject(root);
  // A plain folder changes when a repository is cloned into it.
  if (!top) survey.gitStamps.set(root, stampAt(root));
  const own = top ? addCheckout(root, survey, top) : [];
  const [submodules, walked] = await Promise.all([own, walk(root, keepOut(root, survey.worktrees))]);
  const marks = [...(walked ?? [])].filter((path) => path.includes('/.git')).sort((a, b) => a.length - b.length);
  const nested = marks.flatMap((path) => CHECKOUT_MARK.exec(path)?.[1] ?? []).map((path) => join(root, path));
  await addNestedCheckouts(root, survey, [...submodules, ...nested]);
  survey.worktrees = [...new Set(survey.worktrees)].sort();

  const hidden = walked && (await hiddenByGitRules(root, missedFiles(root, survey, walked)));
  if (!hidden) survey.problems.push(UNCOMPARED);
  return { ...survey, hidden: hidden ?? [] };
}
