import { expect, test } from 'vitest';
import { onLinux } from '../support/systems';
import { RECIPES } from './real-clients';
import { expectAccount, expectWork, handOver, LAST_WORDS, REQUEST, SUCCESSOR, userOf, WORK } from './session-story';

const IDS = Object.keys(RECIPES);
const CUTS = ['a kill', 'a kill in a command', 'a usage limit'] as const;
const PATIENTLY = { timeout: 60_000, interval: 1000 };

/** Each cut has another successor, so that every client takes over from three others. */
const after = (id: string, places: number) => IDS[(IDS.indexOf(id) + places) % IDS.length];

test.runIf(onLinux).for(IDS.flatMap((id) => CUTS.map((cut, index) => [id, cut, after(id, index + 1)] as const)))(
  'the real %s is cut off by %s, and the real %s takes over',
  async ([from, cut, to], context) => {
    expect(await handOver(context, from, cut, to)).toMatchObject(SUCCESSOR);
  },
);

test.runIf(onLinux).for(IDS)('two whole turns of the real %s', async (id, context) => {
  const { clients, sessionOf, expectRewound } = await userOf(context, id);
  // Codex does not try again after a 429.
  const passing = id === 'codex' ? [] : [{ fault: 'busy' } as const];
  const requests = await clients[0].prompt({
    text: REQUEST,
    steps: [...WORK, ...passing, { say: 'The rate is raised.' }, { say: 'There is nothing to hand over.' }],
  });
  expect(requests.at(-1)!.includes('files changed since the last handoff')).toBe(id !== 'opencode');
  const later = await clients[0].prompt({
    text: 'Now add a licence.',
    resume: true,
    steps: [{ write: ['LICENSE', 'MIT\n'] }, { say: 'It has a licence.' }],
  });
  expect.soft(later, 'a second reminder').toHaveLength(2);

  const session = await sessionOf(id);
  expect.soft(session).toMatchObject({
    state: 'ended',
    reason: null,
    turns: [
      { last_words: 'The rate is raised.', failure: null },
      {
        request: 'Now add a licence.',
        last_words: 'It has a licence.',
        failure: null,
        calls: [{ outcome: 'succeeded' }],
        files: [{ path: 'LICENSE', change: 'created', doubt: null }],
      },
    ],
  });
  expectWork(session);
  await expectRewound(session);
});

test.runIf(onLinux).for(IDS)('the real %s stays open at a usage limit, and another takes over', async (id, context) => {
  const { clients, sessionOf, expectRewound } = await userOf(context, id, after(id, 4));
  const terminal = clients[0].open(REQUEST, [...WORK, { fault: 'limit' }]);
  await expect.poll(terminal.shown, PATIENTLY).toMatch(/usagelimit/i);
  // It asks whether to keep trying, and notes the error only once it is told to stop.
  if (id === 'gemini-cli') terminal.press('2');
  await expect.poll(async () => (await sessionOf(id)).state, PATIENTLY).toBe('interrupted');
  expectAccount(await clients[1].prompt({ text: 'Go on.', steps: [{ say: 'I will.' }] }));

  const session = await sessionOf(id);
  expect.soft(session.reason).toMatch(/usage limit|quota/);
  expect.soft(session.turns).toMatchObject([{ last_words: LAST_WORDS }]);
  expectWork(session);
  await expectRewound(session);
});

test.runIf(onLinux).for(IDS)('the user interrupts the real %s in a command', async (id, context) => {
  const { clients, sessions, sessionOf } = await userOf(context, id);
  const terminal = clients[0].open(REQUEST, [{ shell: 'sh -c "sleep 100"' }]);
  await expect.poll(sessions, PATIENTLY).toMatchObject([{ state: 'working' }]);
  await expect
    .poll(async () => (await sessionOf(id)).turns[0].calls, PATIENTLY)
    .toMatchObject([{ outcome: 'running' }]);
  await terminal.interrupt();
  await expect.poll(sessions, PATIENTLY).toMatchObject([{ state: 'interrupted', reason: 'Interrupted by the user' }]);
  expect((await sessionOf(id)).turns).toMatchObject([{ request: REQUEST, calls: [{ outcome: 'interrupted' }] }]);
});

test.runIf(onLinux)('a command that the real Codex does not wait for still has its exit code', async (context) => {
  const { clients, sessionOf } = await userOf(context, 'codex');
  const slow = { cmd: 'sleep 1; exit 5', yield_time_ms: 250 };
  await clients[0].prompt({ steps: [{ own: ['exec_command', slow] }, { shell: 'sleep 3' }] });
  expect((await sessionOf('codex')).turns[0].calls).toMatchObject([
    { command: slow.cmd, outcome: 'failed', exit_code: 5 },
    { outcome: 'succeeded', exit_code: 0 },
  ]);
});
