import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { dataPath, relativePosix } from '@/platform/files/paths';
import { replaceText } from '@/platform/files/replace-text';
import { withLock } from '@/platform/storage/process-lock';
import { required } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { fileWrite } from '../changes/file-write';
import { readEntry } from '../changes/steps';
import { statIfPresent } from '../common/file-errors';
import { deleteFile } from '../files/delete-file';
import { skillText } from './skill-file';
import {
  findSkills,
  locate,
  newSkill,
  readSkillFile,
  referenceFile,
  requireSkill,
  shownPath,
  type Skill,
  SKILL_FILE,
  skillTooLarge,
} from './skill-folders';
import { MAX_SKILL_BYTES, type SkillInput } from './skill-input';

/** The user's skills lie outside every workspace, and so outside the change journal. */
function backUp(skill: Skill, location: string): string {
  mkdirSync(dataPath('skill-backups'), { recursive: true, mode: 0o700 });
  const backup = join(mkdtempSync(dataPath('skill-backups', `${skill.name}-`)), basename(location));
  cpSync(location, backup, { recursive: true, verbatimSymlinks: true });
  return backup;
}

async function draft(root: string, skill: Skill, file: string, input: SkillInput) {
  const [location, path] = [locate(root, skill, file), shownPath(root, skill, file)];
  const created = !statIfPresent(location);
  if (!created && !input.overwrite)
    throw new DeckhandError('already_exists', `${path} exists.`, 'Pass overwrite to change it.');
  const text = input.reference
    ? required(input, 'body')
    : skillText(skill.name, input, created ? '' : await readSkillFile(root, skill));
  if (Buffer.byteLength(text) > MAX_SKILL_BYTES) throw skillTooLarge(path);
  return { text, created };
}

type Draft = () => ReturnType<typeof draft>;

async function saveForUser(context: ToolContext, skill: Skill, location: string, makeDraft: Draft) {
  const approved = await makeDraft();
  const detail = `Write ${location}, which agents follow in every project:\n\n${approved.text}`;
  await context.authorize({ effect: 'guarded', detail });
  async function write() {
    const from = statIfPresent(location) && readFileSync(location);
    if ((await makeDraft()).text !== approved.text) {
      throw new DeckhandError(
        'file_changed',
        `${location} changed during this call, so nothing was written.`,
        'Get the skill again, then repeat the call.',
      );
    }
    const backup = from && backUp(skill, location);
    replaceText(location, { from, to: approved.text });
    return { ...approved, backup };
  }
  return withLock('user-skills', write, context.signal);
}

async function saveInWorkspace(context: ToolContext, skill: Skill, location: string, makeDraft: Draft) {
  const { root } = await context.workspace();
  const path = relativePosix(root, location);
  const { text, created, changeId } = await changeFiles(
    context,
    { tool: 'skills_manage', summary: `Save the skill ${skill.name}` },
    async () => {
      const before = readEntry(root, path);
      const drafted = await makeDraft();
      return { ...drafted, steps: [fileWrite(root, path, Buffer.from(drafted.text), before)] };
    },
  );
  return { text, created, change_id: changeId };
}

export async function saveSkill(input: SkillInput, context: ToolContext) {
  const { root } = await context.workspace();
  const name = required(input, 'name');
  const skill = input.reference
    ? requireSkill(root, name, input.scope)
    : (findSkills(root, input.scope).find((known) => known.name === name) ??
      newSkill(root, name, input.scope ?? 'workspace'));
  const file = input.reference ? referenceFile(root, skill, input.reference) : SKILL_FILE;
  const save = skill.scope === 'user' ? saveForUser : saveInWorkspace;
  const { text, ...saved } = await save(context, skill, locate(root, skill, file), () =>
    draft(root, skill, file, input),
  );
  return {
    saved: true,
    name,
    scope: skill.scope,
    path: shownPath(root, skill, file),
    bytes: Buffer.byteLength(text),
    ...saved,
  };
}

export async function deleteSkill(input: SkillInput, context: ToolContext) {
  const { root } = await context.workspace();
  const skill = requireSkill(root, required(input, 'name'), input.scope);
  const { name, scope, folder } = skill;
  const file = input.reference ? referenceFile(root, skill, input.reference) : '';
  const location = file ? locate(root, skill, file) : folder;
  if (!input.confirm) {
    throw new DeckhandError(
      'confirmation_required',
      `This would delete ${shownPath(root, skill, file)}.`,
      'Call it again with confirm.',
    );
  }
  const deleted = { deleted: true, name, scope };
  if (scope === 'workspace')
    return { ...deleted, ...(await context.dispatch(deleteFile, { path: location, recursive: true })) };

  await context.authorize({ effect: 'guarded', detail: `Delete ${location}, which agents follow in every project` });
  async function remove() {
    const backup = backUp(skill, location);
    rmSync(location, { recursive: true });
    return { ...deleted, path: location, backup };
  }
  return withLock('user-skills', remove, context.signal);
}
