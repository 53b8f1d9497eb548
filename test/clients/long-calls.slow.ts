import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, type TestContext } from 'vitest';
import { openPage, startPanel } from '../support/panel';
import { sandbox } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { realClient, RECIPES } from './real-clients';
import { named } from './support';

// Left to themselves, opencode gives up on a call after 60 s, Copilot CLI after 180 s, Codex after 300 s and Gemini CLI
// after 600 s. Claude Code waits for hours.
const PAST_MOST_DEFAULTS = 320;
const PAST_ALL_DEFAULTS = 620;
const IDS = Object.keys(RECIPES);

/** A user with one client, set up plainly, and one workspace. */
async function connected(context: TestContext, id: string, access: string, box = sandbox()) {
  const root = box.repository(undefined, `${id} at ${access}`);
  const client = realClient(context, box, id, root);
  expect((await box.run(['deckhand', 'workspace', 'add', root, '--access', access])).code).toBe(0);
  expect((await box.run(['deckhand', 'setup', '--yes', ...named(id)])).code).toBe(0);
  return { id, root, client };
}

/** Whether the output of a command that first sleeps reaches the model. The command's own text does not hold it. */
async function outputArrives({ client }: Awaited<ReturnType<typeof connected>>, seconds: number) {
  const input = { command: `sleep ${seconds}; echo woke-$((6 * 7))`, timeout_ms: 600_000 };
  const requests = await client.prompt({
    allowed: true,
    calls: [['invoke_tool', { tool_name: 'terminal_exec', arguments: input }]],
  });
  return requests.at(-1)!.includes('woke-42');
}

// One test, so that all ten runs sleep at the same time.
test.runIf(onLinux)(
  'each real client waits for a long command, and for one that is approved late',
  { timeout: 1_500_000 },
  async (context) => {
    setMaxListeners(0, context.signal);
    const box = sandbox();
    const [free, asking] = [[], []] as Awaited<ReturnType<typeof connected>>[][];
    for (const id of IDS) {
      free.push(await connected(context, id, 'full'));
      asking.push(await connected(context, id, 'ask', box));
    }
    const panel = await startPanel(box);
    // The inbox is open while a page shows the panel.
    await openPage(context, panel.url);

    async function approveLate(root: string) {
      const waiting = async () => (await panel.ask('approvals.waiting')).find((request: any) => request.root === root);
      await expect.poll(waiting, { timeout: 300_000, interval: 2000 }).toBeDefined();
      await sleep(PAST_MOST_DEFAULTS * 1000);
      // It has gone if the client gave up.
      const request = await waiting();
      if (request) await panel.ask('approvals.answer', { id: request.id, answer: 'once' });
    }

    const outcomes = await Promise.all(
      IDS.map(async (id, index) => {
        const [command, approval] = await Promise.all([
          outputArrives(free[index], PAST_MOST_DEFAULTS),
          outputArrives(asking[index], PAST_ALL_DEFAULTS - PAST_MOST_DEFAULTS),
          approveLate(asking[index].root),
        ]);
        return { id, command, approval };
      }),
    );
    expect(outcomes).toEqual(IDS.map((id) => ({ id, command: true, approval: true })));
  },
);

test.runIf(onLinux)('after plain set-up, `codex exec` can read, and cannot edit by either route', async (context) => {
  const { root, client } = await connected(context, 'codex', 'full');
  const edit = { tool_name: 'create_file', arguments: { path: 'made.txt', content: 'x' } };
  const requests = await client.prompt({
    calls: [
      ['invoke_read_tool', { tool_name: 'list_dir', arguments: { path: 'src' } }],
      ['invoke_tool', edit],
      ['invoke_read_tool', edit],
    ],
  });
  const [listed, unapproved, refused] = JSON.parse(requests.at(-1)!)
    .input.filter(({ type }: any) => type === 'function_call_output')
    .map(({ output }: any) => JSON.stringify(output));
  expect(listed).toContain('billing.ts');
  expect(unapproved).toMatch(/cancel|approval/i);
  expect(refused).toContain('invoke_tool');
  expect(existsSync(join(root, 'made.txt'))).toBe(false);
});
