import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { change, named, read, readJson } from '../clients/support';
import { HOOK_PAYLOADS, SHELL_CALLS } from '../support/hook-payloads.js';
import { program, sandbox, writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';

const FILES = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  'gemini-cli': '.gemini/settings.json',
  'copilot-cli': '.copilot/hooks/deckhand.json',
  vscode: '.copilot/hooks/deckhand-vscode.json',
  cursor: '.cursor/hooks.json',
};

async function connected(ids: string[], ...flags: string[]) {
  const box = sandbox();
  const root = box.repository();
  const setup = (...args: string[]) => box.run(['deckhand', 'setup', '--yes', ...args], { cwd: root });
  await setup(...named(...ids), ...flags);
  const lines = (id: string): string[] =>
    Object.values<any>(readJson(box.home, FILES[id]).hooks)
      .flat()
      .flatMap((item) => item.hooks ?? item)
      .map(({ command, bash }) => command ?? bash);
  const shell = (line: string, input = '', env = {}) =>
    spawnSync('/bin/sh', ['-c', line], { cwd: root, env: { ...box.env, ...env }, input, encoding: 'utf8' });
  const lineOf = (id: string, event: string) => lines(id).find((line) => new RegExp(` ${event}( |$)`).test(line))!;
  const hook = (id: string, event: string, payload: object, env = {}) =>
    shell(lineOf(id, event), JSON.stringify(payload), env);
  const json = async (...args: string[]) =>
    JSON.parse((await box.run(['deckhand', 'sessions', ...args, '--json'])).stdout);
  async function sessions() {
    const details = await Promise.all((await json('list')).sessions.map(({ id }) => json('show', id)));
    return details.map(({ session: { client, turns } }) => [
      client,
      ...turns.map(({ request, calls }) => [request, ...calls.map(({ command }) => command)]),
    ]);
  }
  return { box, root, setup, lines, lineOf, shell, hook, sessions };
}

test.runIf(onPosix)('no line fails, whatever has become of Deckhand or Node', async () => {
  const { box, lines, shell } = await connected(Object.keys(FILES));
  const standIn = (name: string, script: string) => {
    writeFileSync(join(box.folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return join(box.folder, name);
  };
  const nodes = [
    join(box.folder, 'gone'),
    standIn('killed', 'kill -9 $$'),
    standIn('one', 'exit 1'),
    standIn('two', 'exit 2'),
  ];
  const failing = Object.keys(FILES)
    .flatMap(lines)
    .filter((line) => nodes.some((node) => shell(line.replace(/'[^']*\/node'/, `'${node}'`)).status !== 0));
  // These two keep the line that the user has approved. Codex is blocked by exit code 2 alone, which Node does not use.
  expect(failing.map((line) => line.split(' hook ')[1]).toSorted()).toEqual(['codex session-start', 'codex stop']);
});

test.runIf(onPosix)('a line takes its input as Cursor appends it, and answers Cursor with JSON', async () => {
  const { root, lineOf, shell, sessions } = await connected(['cursor']);
  const payload = JSON.stringify({ ...HOOK_PAYLOADS.cursor(root, 'one'), prompt: 'Fix it' });
  expect(shell(`${lineOf('cursor', 'prompt')} <<'END'\n${payload}\nEND`)).toMatchObject({ status: 0, stdout: '{}\n' });
  expect(await sessions()).toEqual([['cursor', ['Fix it']]]);
});

test.runIf(onPosix).for([
  ['its own hooks', 'cursor', ['claude-code', 'cursor']],
  ["one other client's hooks", 'cursor', ['claude-code']],
  ["two other clients' hooks", 'vscode', ['claude-code', 'copilot-cli']],
] as const)('an editor with %s is recorded once, under its own name', async ([, editor, ids]) => {
  const { root, hook, sessions } = await connected([...ids]);
  const everyHook = (event: string, fields: object) =>
    ids.forEach((id) => hook(id, event, { ...HOOK_PAYLOADS[editor](root, 'one'), ...fields }));
  for (const turn of [1, 2]) {
    const time = editor === 'cursor' ? { generation_id: turn } : { timestamp: `2027-01-01T00:00:0${turn}Z` };
    everyHook('prompt', { ...time, prompt: 'Again' });
    everyHook('before-tool', { ...time, ...SHELL_CALLS[editor]('ls'), tool_use_id: undefined });
  }
  expect(await sessions()).toEqual([[editor, ['Again', 'ls'], ['Again', 'ls']]]);
});

test.runIf(onPosix)('hooks in both scopes record an event once', async () => {
  const { root, setup, hook, sessions } = await connected(['codex']);
  await setup(...named('codex'), '--scope', 'project');
  for (const turn_id of ['a', 'a', 'b', 'b'])
    hook('codex', 'prompt', { ...HOOK_PAYLOADS.claude(join(root, 'src'), 'one'), turn_id, prompt: 'Again' });
  expect(await sessions()).toEqual([['codex', ['Again'], ['Again']]]);
});

test.runIf(onPosix)('a read in VS Code ends its hook before SQLite is loaded', async () => {
  const { box, root, hook } = await connected(['vscode']);
  const probe = join(box.folder, 'probe.cjs');
  writeFileSync(probe, "process.on('exit', () => console.error(Object.keys(require.cache).join()));");
  const loaded = (tool_name: string) =>
    hook(
      'vscode',
      'before-tool',
      { ...HOOK_PAYLOADS.vscode(root, 'one'), tool_name },
      { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
    ).stderr;
  expect(loaded('read_file')).toContain(program('deckhand'));
  expect(loaded('read_file')).not.toMatch(/sqlite/i);
  expect(loaded('create_file')).toMatch(/sqlite/i);
});

test.runIf(onPosix)('without the memory server, hooks record but neither brief nor remind', async () => {
  const { box, root, hook, sessions } = await connected(['claude-code'], '--servers', 'docs');
  const claude = (event: string, more = {}) =>
    hook('claude-code', event, { ...HOOK_PAYLOADS.claude(root, 'one'), ...more }).stdout;
  expect(claude('session-start')).toBe('');
  claude('prompt', { prompt: 'Fix it' });
  writeFiles(root, { 'new.txt': 'work' });
  expect(claude('stop')).toBe('');
  expect(await sessions()).toEqual([['claude-code', ['Fix it']]]);
  change(join(box.home, FILES['claude-code']), /session-start --record-only/, 'session-start');
  expect(claude('session-start')).toContain('memory_save');
});

test.runIf(onPosix)('a record that fails is logged, and costs no briefing', async () => {
  const { box, root, hook } = await connected(['claude-code']);
  await box.run(['deckhand', 'setup', '--yes', ...named('claude-code'), '--scope', 'project'], { cwd: root });
  writeFiles(box.data, { 'hook-claims': 'a file where a folder belongs' });
  expect(hook('claude-code', 'session-start', HOOK_PAYLOADS.claude(root, 'one')).stdout).toContain('memory_save');
  expect(read(box.data, 'hooks.log')).toContain('hook-claims');
});
