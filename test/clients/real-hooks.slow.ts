import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { clientById } from '@/clients/catalog';
import { program, sandbox, writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { realClient } from './real-clients';
import { change, named, read } from './support';

const slow = { timeout: 120_000 };

async function connected(context: TestContext, id: string, ...others: string[]) {
  const box = sandbox();
  const root = box.repository();
  const client = realClient(context, box, id, root);
  await box.run(['deckhand', 'setup', '--yes', ...named(id, ...others)]);
  const hooksOf = (other: string) => clientById(other).user({ platform: 'linux', home: box.home, env: {} }).hooks!;
  /** Makes the hooks run `script` in Deckhand's place. */
  function replaceDeckhand(script: string) {
    const standIn = join(writeFiles(box.folder, { 'stand-in.cjs': script }), 'stand-in.cjs');
    for (const each of [id, ...others]) change(hooksOf(each), new RegExp(program('deckhand'), 'g'), standIn);
  }
  return { box, root, client, hooks: hooksOf(id), replaceDeckhand };
}

test.runIf(onLinux).for([
  ['claude-code', 'process.exit(2)'],
  ['copilot-cli', 'throw new Error("Cannot find module")'],
  ['gemini-cli', 'console.error("Out of memory"); process.kill(process.pid, "SIGKILL")'],
  ['opencode', 'console.log("No JSON"); process.exit(1)'],
])('the real %s does its work though every hook ends in %s', slow, async ([id, script], context) => {
  const { root, client, replaceDeckhand } = await connected(context, id);
  replaceDeckhand(script);
  expect(await client.prompt({ steps: [{ shell: 'touch made' }] })).toHaveLength(2);
  expect(existsSync(join(root, 'made'))).toBe(true);
});

test.runIf(onLinux)(
  'the real Copilot CLI works once Node has gone, as it would not without the guard',
  slow,
  async (context) => {
    const { root, client, hooks } = await connected(context, 'copilot-cli');
    change(hooks, /'[^']*\/node'/g, "'/gone/node'");
    await client.prompt({ steps: [{ shell: 'touch guarded' }] });
    change(hooks, / \|\| echo \{\}/g, '');
    await client.prompt({ steps: [{ shell: 'touch bare' }] });
    expect(['guarded', 'bare'].map((name) => existsSync(join(root, name)))).toEqual([true, false]);
  },
);

test.runIf(onLinux).for([
  [['claude-code'], 'Read', 'file_path'],
  [['copilot-cli', 'vscode'], 'view', 'path'],
] as const)('the real client starts no hook for a read: %s', slow, async ([[id, ...others], tool, field], context) => {
  const { box, root, client, replaceDeckhand } = await connected(context, id, ...others);
  const log = join(box.folder, 'started');
  replaceDeckhand(`require('node:fs').appendFileSync(${JSON.stringify(log)}, process.argv[4] + '\\n')`);
  const requests = await client.prompt({ steps: [{ own: [tool, { [field]: join(root, 'README.md') }] }] });
  expect(requests.at(-1)).toContain('A small shop');
  expect(new Set(read(log).trim().split('\n'))).toEqual(new Set(['session-start', 'prompt', 'stop', 'session-end']));
});

test.runIf(onLinux)(
  "the real opencode's subagent works within its parent's session, with both scopes set up",
  slow,
  async (context) => {
    const { box, root, client } = await connected(context, 'opencode');
    await box.run(['deckhand', 'setup', '--yes', '--scope', 'project', ...named('opencode')], { cwd: root });
    const task = { description: 'Help', prompt: 'Run it', subagent_type: 'general' };
    await client.prompt({
      text: 'First',
      steps: [{ own: ['task', task] }, { shell: 'exit 3' }, { say: 'Ran it.' }, { say: 'All done.' }],
    });
    await client.prompt({ text: 'Second', resume: true, steps: [{ say: 'Nothing left.' }] });
    const json = async (...args: string[]) =>
      JSON.parse((await box.run(['deckhand', 'sessions', ...args, '--json'])).stdout);
    const { sessions } = await json('list');
    expect(sessions).toMatchObject([{ client: 'opencode', state: 'ended' }]);
    expect((await json('show', sessions[0].id)).session.turns).toMatchObject([
      { request: 'First', last_words: 'All done.', calls: [{ command: 'exit 3', exit_code: 3 }] },
      { request: 'Second', last_words: 'Nothing left.' },
    ]);
  },
);
