import { stemmer } from 'stemmer';
import { describeError } from '@shared/errors';
import { excerpt } from '@/platform/text/excerpt';
import type { Masking } from '../../host/masked-answers';
import { required } from '../../host/required';
import { fitting } from '../common/reply-size';
import { maskedLines } from '../secrets/file-secrets';
import { pageOf } from '../text/text-page';
import { parseSkill } from './skill-file';
import {
  findSkills,
  locate,
  readSkillFile,
  referenceFile,
  referencesOf,
  requireSkill,
  shownPath,
  type Skill,
} from './skill-folders';
import type { SkillInput } from './skill-input';

const PAGE_LENGTH = 50_000;
const MAX_ERRORS = 20;

async function open(root: string, skill: Skill) {
  const path = shownPath(root, skill);
  const content = await readSkillFile(root, skill);
  const { body, description, ...rest } = parseSkill(path, content);
  return {
    summary: { name: skill.name, description: excerpt(description, 1024), ...rest, scope: skill.scope, path },
    body,
    content,
  };
}

type Opened = Awaited<ReturnType<typeof open>>;

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => stemmer(word));

/** Any word may match. Words count for more in a name or tag, and for less the more skills have them. */
function ranked(skills: Opened[], query: string): Opened[] {
  const fields = skills.map(({ summary: { name, tags, description, short_description = '' } }) => [
    wordsOf(`${name} ${tags}`),
    wordsOf(`${description} ${short_description}`),
  ]);
  const scores = new Map<Opened, number>();
  for (const word of new Set(wordsOf(query))) {
    // Chinese and Japanese are written without spaces.
    const matches = (other: string): boolean =>
      other === word || ((word.length > 2 || /\P{ASCII}/u.test(word)) && other.includes(word));
    const weights = fields.map(([title = [], description = []]) =>
      title.some(matches) ? 3 : Number(description.some(matches)),
    );
    const holders = weights.filter(Boolean).length;
    skills.forEach(
      (skill, index) => weights[index] && scores.set(skill, (scores.get(skill) ?? 0) + weights[index] / holders),
    );
  }
  return [...scores].toSorted((a, b) => b[1] - a[1]).map(([skill]) => skill);
}

async function listing(root: string, { scope, offset }: SkillInput, query?: string) {
  const opened: Opened[] = [];
  const errors: object[] = [];
  for (const skill of findSkills(root, scope)) {
    await open(root, skill).then(
      (one) => opened.push(one),
      (error: unknown) => errors.push({ name: skill.name, ...describeError(error) }),
    );
  }
  const found = query ? ranked(opened, query) : opened;
  const skills = fitting(
    found.slice(offset).map(({ summary }) => summary),
    PAGE_LENGTH,
  );
  const end = offset + skills.length;
  return {
    skills,
    count: found.length,
    errors: errors.slice(0, MAX_ERRORS),
    ...(end < found.length && { next_offset: end }),
  };
}

/** Masked whole, because a page can start inside a secret. */
function shown(names: string[], text: string, masking: Masking | undefined): string {
  const lines = masking && maskedLines(names, text);
  if (masking && lines) masking.found = true;
  return lines?.join('\n') ?? text;
}

const named = (root: string, input: SkillInput): Skill => requireSkill(root, required(input, 'name'), input.scope);

export const READ_ACTIONS = {
  list: (root, input) => listing(root, input),

  search: (root, input) => listing(root, input, required(input, 'query')),

  async get(root, input, masking) {
    const skill = named(root, input);
    const { summary, body } = await open(root, skill);
    const { content, ...page } = pageOf(shown([summary.path], body, masking), input.offset, PAGE_LENGTH);
    return { ...summary, body: content, ...page, references: fitting(referencesOf(root, skill), 5000) };
  },

  async export(root, input, masking) {
    const { summary, content } = await open(root, named(root, input));
    return { ...summary, ...pageOf(shown([summary.path], content, masking), input.offset, PAGE_LENGTH) };
  },

  async list_references(root, input) {
    const references = referencesOf(root, named(root, input));
    return { name: input.name, references, count: references.length };
  },

  async get_reference(root, input, masking) {
    const skill = named(root, input);
    const reference = referenceFile(root, skill, required(input, 'reference'));
    const text = await readSkillFile(root, skill, reference);
    return {
      name: skill.name,
      reference,
      ...pageOf(shown([reference, locate(root, skill, reference)], text, masking), input.offset, PAGE_LENGTH),
    };
  },
} satisfies Record<string, (root: string, input: SkillInput, masking: Masking | undefined) => Promise<object>>;
