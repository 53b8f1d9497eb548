import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/sandbox';
import { coder } from './commands/coder';

const skillFile = (description: string) => `---\nname: x\ndescription: ${description}\n---\n\nDo it.\n`;
const RELEASE = {
  name: 'release',
  description: 'Use when: publishing',
  body: '# Steps\n\nTag it.',
  tags: ['git', 'npm'],
};

async function librarian(files = {}, options = {}) {
  const agent = await coder(files, options);
  return { ...agent, skills: (action: string, rest = {}) => agent.invoke('skills_manage', { action, ...rest }) };
}

test.for(['workspace', 'user'])(
  'a %s skill is saved, seen at once by another agent, changed and deleted',
  async (scope) => {
    const { box, root, skills, invoke } = await librarian();
    const other = await librarian({}, { box, root });
    expect((await other.skills('list')).count).toBe(0);
    const file = join(scope === 'user' ? box.home : root, '.agents/skills/release/SKILL.md');

    expect(await skills('save', { ...RELEASE, scope })).toMatchObject({ saved: true, created: true, scope });
    const text =
      '---\nname: release\ndescription: "Use when: publishing"\nmetadata:\n  tags: git, npm\n---\n\n# Steps\n\nTag it.\n';
    expect(readFileSync(file, 'utf8')).toBe(text);
    expect((await other.skills('export', { name: 'release' })).content).toBe(text);
    expect((await skills('save', RELEASE)).error.code).toBe('already_exists');
    await skills('save', { name: 'release', body: 'Push it.', overwrite: true });
    await skills('save', { name: 'release', reference: 'hosts', body: 'One host.' });
    expect(await other.skills('get', { name: 'release' })).toMatchObject({ ...RELEASE, body: 'Push it.\n' });
    expect((await other.skills('list_references', { name: 'release' })).references).toEqual(['references/hosts.md']);
    expect((await other.skills('get_reference', { name: 'release', reference: 'hosts' })).content).toBe('One host.');

    expect((await skills('delete', { name: 'release' })).error.code).toBe('confirmation_required');
    const { backup, change_id } = await skills('delete', { name: 'release', confirm: true });
    expect((await other.skills('list')).count).toBe(0);
    if (change_id) await invoke('undo_edit', { change_id });
    expect(readFileSync(join(backup ?? join(file, '..'), 'references/hosts.md'), 'utf8')).toBe('One host.');
  },
);

test("other clients' skills are read as people save them, and a broken one hides no other", async () => {
  const plain = skillFile('Café menus');
  const { box, skills } = await librarian({
    '.claude/skills/crlf/SKILL.md': `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
    '.claude/skills/utf16/SKILL.md': Buffer.from(`\uFEFF${plain}`, 'utf16le'),
    '.github/skills/folded/SKILL.md': skillFile('>\n  Café\n  menus'),
    '.agents/skills/colon/SKILL.md': skillFile('Use when: testing tables'),
    '.agents/skills/broken/SKILL.md': '# No front matter',
    '.agents/skills/README.md': 'Not a skill',
  });
  writeFiles(box.home, {
    '.claude/skills/colon/SKILL.md': skillFile('Hidden'),
    '.claude/skills/tests/SKILL.md': skillFile('Mine'),
  });
  const { skills: listed, errors } = await skills('list');
  expect(listed.map(({ name, description }: any) => `${name}: ${description}`)).toEqual([
    'colon: Use when: testing tables',
    'crlf: Café menus',
    'folded: Café menus',
    'tests: Mine',
    'utf16: Café menus',
  ]);
  expect(errors).toMatchObject([{ name: 'broken', code: 'invalid_skill' }]);
  expect((await skills('get', { name: 'colon', scope: 'user' })).description).toBe('Hidden');
  expect((await skills('search', { query: 'unit test' })).skills.map(({ name }: any) => name)).toEqual([
    'tests',
    'colon',
  ]);
});

test('a change keeps the front matter that it does not name', async () => {
  const before = '---\n# Ours\nname: tax\ndescription: Old\nlicense: MIT\n---\n\nBody\n';
  const { root, skills } = await librarian({ '.claude/skills/tax/SKILL.md': before });
  await skills('save', { name: 'tax', description: 'New', overwrite: true });
  expect(readFileSync(join(root, '.claude/skills/tax/SKILL.md'), 'utf8')).toBe(before.replace('Old', 'New'));
});

test('names, references and links lead nowhere else', async () => {
  const { box, root, skills } = await librarian({ '.agents/skills/tax/SKILL.md': skillFile('Tax') });
  const outside = writeFiles(join(box.folder, 'outside'), { 'SKILL.md': skillFile('Private') });
  symlinkSync(outside, join(root, '.agents/skills/linked'));
  symlinkSync(outside, join(root, '.agents/skills/tax/references'));
  const mine = writeFiles(join(box.home, '.agents/skills/mine'), { 'SKILL.md': skillFile('Mine'), '.env': 'KEY=1' });
  symlinkSync(outside, join(mine, 'references'));
  const answers = [
    await skills('get_reference', { name: 'mine', reference: 'SKILL' }),
    await skills('get_reference', { name: 'mine', reference: '.env' }),
    await skills('get', { name: 'linked' }),
    await skills('get_reference', { name: 'tax', reference: 'SKILL' }),
    await skills('get_reference', { name: 'tax', reference: '../../../../outside/SKILL.md' }),
    await skills('save', { name: 'tax', reference: 'new', body: 'x' }),
    await skills('save', { ...RELEASE, name: '../up', scope: 'user' }),
    await skills('delete', { name: '..', confirm: true }),
  ];
  expect(answers.map(({ error }) => error.code)).toEqual([
    ...Array(6).fill('path_escape'),
    'invalid_name',
    'skill_not_found',
  ]);
  expect(JSON.stringify(await skills('list'))).not.toContain('Private');
});

test('skills change only with approval', async () => {
  const { box, skills } = await librarian({}, { access: 'ask' });
  writeFiles(box.home, { '.agents/skills/mine/SKILL.md': skillFile('Mine') });
  const answers = [
    await skills('save', RELEASE),
    await skills('save', { ...RELEASE, scope: 'user' }),
    await skills('save', { name: 'mine', body: 'Changed', overwrite: true }),
    await skills('delete', { name: 'mine', confirm: true }),
  ];
  expect(answers.map(({ error }) => error.code)).toEqual(Array(4).fill('approval_required'));
  expect(existsSync(join(box.home, '.agents/skills/release'))).toBe(false);
  expect((await skills('get', { name: 'mine' })).body).toBe('Do it.\n');
});

test('a short description is shown and searched', async () => {
  const { invoke } = await coder();
  const skill = { name: 'release', description: 'Cut a release', short_description: 'Ship it' };
  await invoke('skills_manage', { action: 'save', ...skill, body: 'Tag.' });
  expect((await invoke('skills_manage', { action: 'search', query: 'ship' })).skills).toMatchObject([skill]);
});
