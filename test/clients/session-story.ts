import { chmodSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import type { PlanStep, SessionDetail, SessionSummary } from '@shared/sessions';
import { git, sandbox, writeFiles } from '../support/sandbox';
import { OWN_TOOLS } from './own-tools';
import { realClient, type Step } from './real-clients';
import { named } from './support';

// One piece of work, which any real client can do and be cut off in.

export const REQUEST = 'Raise the tax to 25 percent. Do not touch the cart.';
export const LAST_WORDS = 'One test still expects the old rate.';
const PLAN: PlanStep[] = [
  { text: 'Change the rate', status: 'done' },
  { text: 'Repair the rounding test', status: 'in_progress' },
  { text: 'Tell the accountants', status: 'pending' },
];
const TIDY = 'echo Taxed. >> README.md; rm notes.txt';
const FAILING = 'sh check.sh';
const CUT_OFF = 'echo half > report.txt';

export const WORK: Step[] = [
  { say: 'First a plan.', plan: PLAN },
  { edit: ['src/billing.ts', '  return total * 1.2;', '  return total * 1.25;'] },
  { write: ['src/rates.ts', 'export const rate = 1.25;\n'] },
  { shell: TIDY },
  { shell: FAILING },
  { say: LAST_WORDS, deckhand: ['discover_tools', { query: 'run tests' }] },
];

const CHANGES = {
  'README.md': 'modified',
  'notes.txt': 'deleted',
  'src/billing.ts': 'modified',
  'src/rates.ts': 'created',
};

/** The bytes and mode of every file. */
function filesOf(root: string) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git\b/.test(path));
  const files = paths.map((path) => [path, lstatSync(join(root, path))] as const).filter(([, stats]) => stats.isFile());
  return Object.fromEntries(files.map(([path, { mode }]) => [path, [readFileSync(join(root, path), 'latin1'), mode]]));
}

/** A user with uncommitted work in an added workspace, who has connected the clients `ids`. */
export async function userOf(context: TestContext, ...ids: string[]) {
  const box = sandbox();
  const root = box.repository();
  writeFiles(root, {
    'README.md': '# Shop\r\n\r\nNot yet committed.\r\n',
    'notes.txt': Buffer.from('caf\xe9 notes\r\nwithout an end', 'latin1'),
    'check.sh': 'echo "rounding: expected $((6 * 2))" >&2; exit 3\n',
  });
  chmodSync(join(root, 'notes.txt'), 0o750);
  const [before, status] = [filesOf(root), git(root, 'status', '--porcelain')];

  const clients = ids.map((id) => realClient(context, box, id, root));
  async function deckhand(...words: string[]) {
    const { code, stdout, stderr } = await box.run(['deckhand', ...words], { cwd: root });
    expect({ code, stdout, stderr }).toMatchObject({ code: 0 });
    return stdout;
  }
  await deckhand('workspace', 'add', root);
  await deckhand('setup', '--yes', ...named(...ids));
  await clients[ids.indexOf('codex')]?.approveCodexHooks();

  const sessions = async (): Promise<SessionSummary[]> =>
    JSON.parse(await deckhand('sessions', 'list', '--json')).sessions;

  /** The only session of a client. */
  async function sessionOf(id: string): Promise<SessionDetail> {
    const found = (await sessions()).filter(({ client }) => client === id);
    expect(found).toHaveLength(1);
    return JSON.parse(await deckhand('sessions', 'show', found[0].id, '--json')).session;
  }

  async function expectRewound({ id }: SessionSummary) {
    expect(filesOf(root)).not.toEqual(before);
    await deckhand('rewind', id, '--yes');
    expect.soft(filesOf(root)).toEqual(before);
    expect.soft(git(root, 'status', '--porcelain')).toBe(status);
  }

  return { box, root, clients, deckhand, sessions, sessionOf, expectRewound };
}

/** Checks the first turn against what `WORK` did. `isCutInCommand` says that `CUT_OFF` was running after that. */
export function expectWork({ client, turns: [turn] }: SessionDetail, isCutInCommand = false) {
  expect.soft(turn).toMatchObject({ request: REQUEST, plan: PLAN, gap: null });
  const tools = OWN_TOOLS[client];
  const edits = [tools.edit('', '', ''), tools.write('', '')].map((calls) => calls.at(-1)![0]);
  expect.soft(turn.calls).toMatchObject([
    ...edits.map((tool) => ({ source: 'client', tool, outcome: 'succeeded' })),
    { source: 'client', command: TIDY, outcome: 'succeeded', exit_code: 0 },
    {
      source: 'client',
      command: FAILING,
      outcome: 'failed',
      exit_code: 3,
      output: expect.stringMatching(/^rounding: expected 12\s*$/),
    },
    { source: 'deckhand', tool: 'discover_tools', outcome: 'succeeded' },
    ...(isCutInCommand ? [{ command: expect.stringContaining(CUT_OFF), outcome: 'interrupted', exit_code: null }] : []),
  ]);
  const changes = Object.fromEntries(turn.files.map(({ path, change, doubt }) => [path, doubt ?? change]));
  expect.soft(changes).toEqual({ ...CHANGES, ...(isCutInCommand && { 'report.txt': 'created' }) });
}

/** Checks that the first of `requests` that offers tools tells the model of `WORK`. */
export function expectAccount(requests: string[]) {
  const first = requests.find((request) => request.includes('"tools":')) ?? '';
  // A bare path proves nothing, since clients list files of their own accord.
  const changes = Object.entries(CHANGES).map(([path, change]) => `${change}: ${path}`);
  const facts = [REQUEST, ...changes, FAILING, 'rounding: expected 12', PLAN[1].text];
  expect.soft(facts.filter((fact) => !first.includes(fact))).toEqual([]);
}

export const SUCCESSOR = { state: 'ended', title: 'Go on.', file_count: 0 };

const CUTS = {
  'a kill': { fault: 'kill' },
  'a kill in a command': { shell: CUT_OFF, killed: true },
  'a usage limit': { fault: 'limit' },
} satisfies Record<string, Step>;

type Cut = keyof typeof CUTS;

/** The client `from` is cut off in the work, `to` is told of it, and the user takes it all back. Gives the session of `to`. */
export async function handOver(context: TestContext, from: string, cut: Cut, to: string) {
  const { clients, sessionOf, expectRewound } = await userOf(context, from, to);
  await clients[0].prompt({ text: REQUEST, steps: [...WORK, CUTS[cut]] });
  expectAccount(await clients[1].prompt({ text: 'Go on.', steps: [{ say: 'I will.' }] }));

  const session = await sessionOf(from);
  // Without a terminal, Gemini CLI tells nobody why it ends.
  const reason = cut !== 'a usage limit' ? /killed/ : from === 'gemini-cli' ? /middle of a turn/ : /usage limit/;
  expect.soft(session).toMatchObject({ state: 'interrupted', reason: expect.stringMatching(reason), turn_count: 1 });
  // Copilot CLI writes its transcript seconds late, and its hooks give no words.
  const isLate = from === 'copilot-cli' && cut !== 'a usage limit';
  expect.soft(session.turns[0].last_words).toBeOneOf([LAST_WORDS, ...(isLate ? [WORK[0].say, null] : [])]);
  expectWork(session, cut === 'a kill in a command');
  await expectRewound(session);
  return sessionOf(to);
}
