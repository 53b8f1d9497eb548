import { expect, test } from 'vitest';
import { onPosix } from '../../../support/systems';
import { KEY, LEAK, project } from './project';

test.runIf(onPosix)("no page of a command's output starts inside a secret", async () => {
  const { user, invoke } = await project({ 'a.txt': `password = "zebra-1234"\n${KEY}end\n` });
  user.answer = 'once';
  const { process_id } = await invoke('terminal_exec', { command: 'cat a.txt' });
  for (const offset of [11, 12, 120]) {
    const page = await invoke('process_manage', { action: 'read', process_id, offset });
    expect(page).toMatchObject({ stdout: expect.stringMatching(/end\n$/), secrets_masked: expect.any(String) });
    expect(page.stdout).not.toMatch(LEAK);
  }
});

test('neither a syntax check nor a skill quotes a secret', async () => {
  const { invoke } = await project({
    'a.js': 'connect({ password: "zebra-1234" "zebra-1234" ) ) ;\nlet password = = "zebra-1234" ] ]\n',
    '.agents/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\npassword = "zebra-1234"\n',
    '.agents/skills/ship/references/prod.env': 'HOST=zebra.internal\n',
  });
  const { errors } = await invoke('code_get_diagnostics', { check: 'syntax', path: 'a.js' });
  expect(errors[0].message).toContain('a line with a secret');
  const answers = [
    await invoke('skills_manage', { action: 'get', name: 'ship', offset: 10 }),
    await invoke('skills_manage', { action: 'get_reference', name: 'ship', reference: 'references/prod.env' }),
  ];
  expect(answers).toMatchObject([{ body: expect.stringContaining('[REDACTED]') }, { content: 'HOST=[REDACTED]\n' }]);
});

test('an error from before the approval is masked too', async () => {
  const { invoke } = await project({ 'a.txt': '' });
  const { error } = await invoke('terminal_exec', { command: 'true', cwd: 'password="zebra-1234"' });
  expect(error).toMatchObject({ code: 'not_found', message: expect.stringContaining('[REDACTED]') });
});
