import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/sandbox';
import { actionsOf, read, scriptedAgent, treeOf, workspace } from './support';

test('four agents edit at once from the first checkpoint on, and each is rewound alone', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const { box, root, rewind } = await workspace(Object.fromEntries(names.map((name) => [name, 'start'])));
  const agents = names.map(() => scriptedAgent(box, root));
  await Promise.all(
    agents.map(async (agent, index) => {
      for (let turn = 1; turn <= 5; turn += 1) {
        await agent.ask('Go');
        await agent.write(names[index], `turn ${turn}`);
        await agent.shell('true');
        await agent.stop();
      }
    }),
  );
  for (const [index, { conversation }] of agents.entries()) {
    expect(actionsOf(await rewind(conversation))).toEqual({ [names[index]]: 'restore' });
    expect(names.map((name) => read(root, name))).toEqual(names.map((_, each) => (each <= index ? 'start' : 'turn 5')));
  }
  expect(existsSync(join(box.data, 'hooks.log'))).toBe(false);
});

test('a hook, a keeper or a rewind that is killed at any moment loses nothing', async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`src/${index}.txt`, `file ${index}`]));
  const { box, root, agent, id, rewind } = await workspace(files);
  const before = treeOf(root);
  async function killed(words: string[], afterMs: number, input = '') {
    const { child, exited } = box.start(words, { cwd: root });
    child.stdin.on('error', () => {}).end(input);
    await sleep(afterMs);
    child.kill('SIGKILL');
    await exited;
  }
  for (let round = 0; round < 10; round += 1) {
    await agent.ask('Go');
    const use = {
      session_id: id,
      cwd: root,
      tool_name: 'Bash',
      tool_input: { command: 'make' },
      tool_use_id: `use-${round}`,
    };
    await agent.hook('before-tool', use);
    writeFiles(root, Object.fromEntries(Object.keys(files).map((path) => [path, `${path} ${round}`])));
    await killed(['deckhand', 'hook', 'claude-code', 'after-tool'], 60 + 15 * round, JSON.stringify(use));
    await killed(['keeper', root], 1900 + 60 * round);
    await agent.stop();
  }
  for (let round = 0; round < 8; round += 1)
    await killed(['deckhand', 'rewind', id, '--yes', '--doubtful'], 150 + 60 * round);
  expect((await rewind(id, '--doubtful')).ok).toBe(true);
  expect(treeOf(root)).toEqual(before);
});
