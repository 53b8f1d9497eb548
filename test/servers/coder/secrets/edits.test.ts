import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEY, LEAK, project } from './project';

const ENV = 'HOST=zebra.internal\r\nPASSWORD="zebra $& 1"\r\n';
const PYTHON = 'def connect():\n    password = "zebra-1234"\n    return 1\n';

test('an edit around or across a mask keeps the real value', async () => {
  const { write, onDisk, edit, invoke, user } = await project({
    '.env': ENV,
    'db.py': PYTHON,
    'notes.md': `a\n${KEY}b\n`,
  });
  const cases = [
    ['HOST=[REDACTED]\n', 'HOST=[REDACTED]\nPORT=1\n', ENV.replace('\r\n', '\r\nPORT=1\r\n')],
    ['HOST=[REDACTED]', 'DB_HOST=[REDACTED]', `DB_${ENV}`],
    ['HOST=[REDACTED]', 'HOST=localhost', ENV.replace('zebra.internal', 'localhost')],
    ['HOST=[REDACTED]\n', '', 'PASSWORD="zebra $& 1"\r\n'],
    [
      'HOST=[REDACTED]\nPASSWORD="[REDACTED]"',
      'PASSWORD="[REDACTED]"\nHOST=[REDACTED]',
      'PASSWORD="zebra $& 1"\r\nHOST=zebra.internal\r\n',
    ],
  ];
  for (const [oldText, newText, after] of cases) {
    write({ '.env': ENV });
    const answer = await edit('.env', oldText, newText, { include_diff: true });
    expect(JSON.stringify(answer)).not.toMatch(LEAK);
    expect([answer.secrets_masked, onDisk('.env')]).toEqual([expect.any(String), after]);
  }
  write({ '.env': ENV });
  await edit('.env', 'D', 'd', { replace_all: true });
  expect(onDisk('.env')).toBe(ENV.replace('PASSWORD', 'PASSWORd'));

  const block = '[REDACTED]\n'.repeat(14);
  await edit('notes.md', `a\n${block}b`, `A\n${block}B`);
  expect(onDisk('notes.md')).toBe(`A\n${KEY}B\n`);

  const { source } = await invoke('code_intel', { action: 'get_symbol', symbol: 'connect' });
  await invoke('code_intel', {
    action: 'replace_symbol',
    symbol: 'connect',
    body: source.replace('return 1', 'return 2'),
  });
  expect(onDisk('db.py')).toBe(PYTHON.replace('return 1', 'return 2'));
  expect(user.questions).toEqual([]);
});

test('text that was shown masked is not copied or moved to another file without its values', async () => {
  const files = { '.env': ENV, 'web/.env': 'PORT=1\n', 'db.py': PYTHON, 'server.key': KEY };
  const { onDisk, invoke, shown } = await project(files);
  const line = 'HOST=[REDACTED]\n';
  const answers = [
    await invoke('apply_edits', {
      edits: [
        { path: '.env', old_text: line, new_text: '' },
        { path: 'web/.env', old_text: 'PORT', new_text: `${line}PORT` },
      ],
    }),
    await invoke('create_file', { path: 'api/.env', content: await shown('.env') }),
    await invoke('create_file', { path: 'db/connect.py', content: await shown('db.py') }),
    await invoke('create_file', { path: 'new.key', content: await shown('server.key') }),
  ];
  expect(answers.map(({ error }) => error?.code)).toEqual(Array(4).fill('masked_text'));
  expect([onDisk('.env'), onDisk('web/.env')]).toEqual([ENV, 'PORT=1\n']);

  const content = 'assert scrub("password=x") == "password=[REDACTED]"\n[REDACTED]\n';
  await invoke('create_file', { path: 'test_scrub.py', content });
  expect(onDisk('test_scrub.py')).toBe(content);
});

test('a mask is never written in place of a secret', async () => {
  const twice = 'a:\n  password: zebra-111\nb:\n  password: zebra-222\n';
  const { onDisk, edit, invoke, shown, setAccess } = await project({ '.env': ENV, 'db.py': PYTHON, 'c.yml': twice });
  const overwrite = async (path: string, content: string) => invoke('create_file', { path, content, overwrite: true });
  const masked = await shown('.env');
  const section = (name: string) => `${name}:\n  password: [REDACTED]\n`;
  const answers = [
    await overwrite('.env', `${masked}PORT=1\n`),
    await overwrite('.env', 'RENAMED=[REDACTED]\n'),
    await edit('.env', 'HOST=[REDACTED]', 'HOST=[REDACTED]\nCOPY=[REDACTED]'),
    await edit('c.yml', section('a') + section('b'), section('b') + section('a')),
    await edit('c.yml', section('a') + section('b'), section('b')),
    await invoke('apply_edits', {
      edits: [
        { path: '.env', old_text: 'HOST=[REDACTED]\n', new_text: '' },
        { path: '.env', old_text: 'PASSWORD', new_text: 'HOST=[REDACTED]\nPASSWORD' },
      ],
    }),
  ];
  // What an agent read before the level was raised still has its masks.
  await setAccess('full');
  const body = PYTHON.replace('zebra-1234', '[REDACTED]');
  answers.push(
    await overwrite('.env', masked),
    await invoke('code_intel', { action: 'replace_symbol', symbol: 'connect', body }),
  );
  expect(answers.map(({ error }) => error?.code)).toEqual(Array(8).fill('masked_text'));
  expect([onDisk('.env'), onDisk('db.py'), onDisk('c.yml')]).toEqual([ENV, PYTHON, twice]);
  expect((await edit('db.py', 'zebra-1234', '[REDACTED]')).ok).toBe(true);
});

test('a file that really holds the text of the mask stays editable, and undo always works', async () => {
  const both = 'MASK = "[REDACTED]"\npassword = "zebra-1234"\n';
  const { onDisk, edit, invoke } = await project({ 'a.py': both, 'b.env': 'TOKEN=[REDACTED]\n' });
  await edit('a.py', 'MASK = "[REDACTED]"', 'MASK = "[REDACTED]"\nOTHER = "[REDACTED]"');
  await edit('a.py', 'OTHER = "[REDACTED]"\npassword = "[REDACTED]"', 'password = "[REDACTED]"\nOTHER = "[REDACTED]"');
  expect(onDisk('a.py')).toBe(`${both}OTHER = "[REDACTED]"\n`);
  await edit('b.env', '[REDACTED]', 'zebra');
  expect(onDisk('b.env')).toBe('TOKEN=zebra\n');
  expect((await invoke('undo_edit')).ok).toBe(true);
  expect(onDisk('b.env')).toBe('TOKEN=[REDACTED]\n');
  expect((await invoke('create_file', { path: 'c.py', content: 'x = "[REDACTED]"\n' })).warning).toContain(
    'plain text',
  );
});

test('no failed edit, dry run, diff or syntax error quotes a secret', async () => {
  const files = { '.env': ENV, 'notes.md': `${KEY}after\n`, 'a.js': 'const a = { password: "zebra-1234" };\n' };
  const { edit, invoke } = await project(files);
  const answers = [
    await edit('.env', 'HOST=[REDACTED];', ''),
    await edit('.env', 'zeb', ''),
    await edit('notes.md', 'after', 'later', { dry_run: true }),
    await edit('a.js', 'const a = {', 'const a = ) ) "', { include_diff: true }),
    await invoke('create_file', { path: '.env', content: 'A=1\n', overwrite: true, include_diff: true }),
  ];
  expect(JSON.stringify(answers)).not.toMatch(LEAK);
  expect(answers[0].error).toMatchObject({ closest: { text: 'HOST=[REDACTED]' }, secrets_masked: expect.any(String) });
  expect(answers[1].error.message).toContain('A secret matches only as [REDACTED]');
  expect(answers[2].files[0].diff).toContain(' [REDACTED]\n-after\n+later');
  expect(answers[3].files[0].syntax_check.ok).toBe(false);
  expect(answers[4]).toMatchObject({
    diff: expect.stringContaining('-HOST=[REDACTED]'),
    secrets_masked: expect.any(String),
  });
});

test('a change that would leave a secret unmasked needs approval', async () => {
  const { root, user, onDisk, shown, edit, invoke } = await project({
    'prod.env': ENV,
    'db.py': PYTHON,
    'deploy/.kube/config': 'server: zebra.internal\n',
    'ca.pem': 'zebra\n',
  });
  const move = (source: string, destination: string) => invoke('move_file', { source, destination });
  const refused = [
    await move('prod.env', 'notes.txt'),
    await move('deploy/.kube', 'deploy/kube'),
    await edit('db.py', 'password', 'word'),
    await edit('db.py', 'password = "[REDACTED]"', 'word = "[REDACTED]"', { dry_run: true }),
  ];
  expect(refused.map(({ error }) => error?.code)).toEqual(Array(4).fill('approval_denied'));
  expect(user.questions[0]).toContain('prod.env as notes.txt');
  expect([onDisk('prod.env'), onDisk('db.py')]).toEqual([ENV, PYTHON]);

  await invoke('create_file', { path: 'ca.pem', content: '', overwrite: true, backup: true });
  expect(existsSync(join(root, 'ca.pem.bak')) ? await shown('ca.pem.bak') : '').not.toMatch(LEAK);

  user.questions.length = 0;
  for (const [source, destination] of [
    ['prod.env', '.env.live'],
    ['db.py', 'src/db.py'],
    ['deploy', 'ops'],
  ]) {
    expect((await move(source, destination)).ok).toBe(true);
  }
  expect(user.questions).toEqual([]);
  user.answer = 'once';
  await move('.env.live', 'notes.txt');
  expect(await shown('notes.txt')).toContain('zebra.internal');
});
