import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { CLIENT_SKILLS } from '@shared/known-clients';
import { nearestName } from '@shared/nearest-name';
import { confine, realLocation } from '@/platform/files/confine';
import { expandHome, isInside, relativePosix } from '@/platform/files/paths';
import { withoutBom } from '@/platform/files/text-files';
import { compareText } from '@/platform/text/strings';
import { requireFile, statIfPresent } from '../common/file-errors';
import { codecFor, decode } from '../text/encodings';
import { MAX_SKILL_BYTES, type Scope } from './skill-input';

export const SKILL_FILE = 'SKILL.md';
const MAX_FILES = 500;

/** The folder that all clients share comes first, and takes new skills. */
const FOLDERS = [{ project: '.agents', user: '.agents' }, ...CLIENT_SKILLS];

export interface Skill {
  name: string;
  scope: Scope;
  /** As listed, so perhaps a link. */
  folder: string;
}

function shelves(root: string, scope: Scope): string[] {
  if (scope === 'workspace') return FOLDERS.map(({ project }) => join(root, project, 'skills'));
  const { HANDY_CODER_SKILLS_DIR } = process.env;
  if (HANDY_CODER_SKILLS_DIR) return [resolve(expandHome(HANDY_CODER_SKILLS_DIR))];
  return FOLDERS.map(({ user }) => join(homedir(), user, 'skills'));
}

export function newSkill(root: string, name: string, scope: Scope): Skill {
  if (name.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    return { name, scope, folder: join(shelves(root, scope)[0] ?? '', name) };
  }
  throw new DeckhandError(
    'invalid_name',
    `"${name}" cannot name a skill.`,
    'Use up to 64 lower-case letters, digits and single hyphens.',
  );
}

function holdsSkill(folder: string): boolean {
  try {
    return statIfPresent(join(folder, SKILL_FILE)) !== undefined;
  } catch {
    // Unreadable: listing reports it, and the other skills are not held up.
    return true;
  }
}

/** Read from disk on every call. Of two skills with one name, the earlier folder's counts. */
export function findSkills(root: string, only?: Scope): Skill[] {
  const skills = new Map<string, Skill>();
  for (const scope of only ? [only] : (['workspace', 'user'] as const)) {
    for (const shelf of shelves(root, scope).filter((folder) => existsSync(folder) && statSync(folder).isDirectory())) {
      for (const name of readdirSync(shelf)) {
        const folder = join(shelf, name);
        if (!skills.has(name) && holdsSkill(folder)) skills.set(name, { name, scope, folder });
      }
    }
  }
  return [...skills.values()].toSorted((a, b) => compareText(a.name, b.name));
}

export function requireSkill(root: string, name: string, scope?: Scope): Skill {
  const skills = findSkills(root, scope);
  const skill = skills.find((candidate) => candidate.name === name);
  if (skill) return skill;
  const nearest = nearestName(
    name,
    skills.map((candidate) => candidate.name),
  );
  throw new DeckhandError(
    'skill_not_found',
    `There is no skill ${name}.`,
    nearest ? `Did you mean ${nearest}?` : 'See them with the action list.',
  );
}

/** A user may link a skill from anywhere. A repository's links must stay inside it. */
const realFolder = (root: string, { scope, folder }: Skill): string =>
  scope === 'user' ? realLocation(folder) : confine(root, folder);

/** Dotfile managers link each file, so the folder that SKILL.md really lies in counts as the skill's too. */
export function locate(root: string, skill: Skill, file: string): string {
  const folder = realFolder(root, skill);
  const follow = (path: string): string => (skill.scope === 'user' ? realLocation(path) : confine(root, path));
  // This covers `..`, and the `.env` in which some skills keep their keys.
  if (!file.includes('\0') && !/(^|[/\\])\.(?!\/)/.test(file)) {
    const location = follow(resolve(folder, file));
    if ([folder, dirname(follow(join(folder, SKILL_FILE)))].some((own) => isInside(own, location))) return location;
  }
  throw new DeckhandError(
    'path_escape',
    `${file} is hidden, or outside the skill's folder.`,
    'See its files with list_references.',
  );
}

export const shownPath = (root: string, { scope, folder }: Skill, file = SKILL_FILE): string =>
  scope === 'user' ? join(folder, file) : relativePosix(root, join(folder, file));

export async function readSkillFile(root: string, skill: Skill, file = SKILL_FILE): Promise<string> {
  const [location, path] = [locate(root, skill, file), shownPath(root, skill, file)];
  if (requireFile(realFolder(root, skill), location).size > MAX_SKILL_BYTES) throw skillTooLarge(path);
  const bytes = readFileSync(location);
  return withoutBom(decode(await codecFor(path, bytes, undefined), bytes));
}

export function skillTooLarge(path: string): DeckhandError {
  return new DeckhandError(
    'file_too_large',
    `${path} is over ${MAX_SKILL_BYTES / 1024} KiB.`,
    'Split it into references.',
  );
}

/** The skill's other files, by their path from its folder. */
export function referencesOf(root: string, skill: Skill): string[] {
  const files: string[] = [];
  const top = realFolder(root, skill);
  const folders = [top];
  for (const folder of folders) {
    for (const entry of files.length < MAX_FILES ? readdirSync(folder, { withFileTypes: true }) : []) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else files.push(relativePosix(top, join(folder, entry.name)));
    }
  }
  return files
    .filter((file) => file !== SKILL_FILE)
    .slice(0, MAX_FILES)
    .toSorted();
}

/** A path from the skill's folder, or the bare name of a file in `references/`, where new ones go. */
export function referenceFile(root: string, skill: Skill, reference: string): string {
  const exists = statIfPresent(locate(root, skill, reference))?.isFile();
  if (exists || reference.includes('/')) return reference;
  return `references/${reference}${/\.[a-z]+$/i.test(reference) ? '' : '.md'}`;
}
