import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/sandbox';
import { INTERRUPTED, PLAN, readerOf, REMINDER } from './support';

const read = readerOf('copilot');
const event = (type: string, data = {}, more = {}) => ({ type, data, timestamp: '2020-01-01T00:00:00Z', ...more });
const user = (content: string, data = {}, more = {}) => event('user.message', { content, ...data }, more);
const says = (content: string, toolRequests: object[] = []) => event('assistant.message', { content, toolRequests });
const call = (toolCallId: string, toolName: string, input: unknown, content?: string, exitCode?: number) => [
  event('tool.execution_start', { toolCallId, toolName, arguments: input }),
  event('tool.execution_complete', { toolCallId, success: true, result: { content }, shellExecution: { exitCode } }),
];
const limit = event('session.error', { errorType: 'rate_limit', message: '429 Usage limit', statusCode: 429 });

function folderWithTodos() {
  const folder = scratchFolder();
  const database = new Database(join(folder, 'session.db'));
  onTestFinished(() => void database.close());
  database.exec('CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT, status TEXT)');
  for (const { text, status } of PLAN) database.prepare('INSERT INTO todos VALUES (?, ?, ?)').run(text, text, status);
  return { folder, database };
}

test('a turn that ends in a usage limit', () => {
  const entries = [
    user('Raise the tax.'),
    says('Now the tests.', [{}]),
    call('a', 'bash', { command: 'npm test' }, '1 failed\n<shellId: 0 completed with exit code 3>', 3),
    limit,
    event('session.shutdown'),
  ];
  expect(read(entries, [], folderWithTodos().folder)).toEqual({
    request: 'Raise the tax.',
    words: 'Now the tests.',
    plan: PLAN,
    failure: '429 Usage limit',
    commands: [{ command: 'npm test', failed: true, exitCode: 3, output: '1 failed' }],
  });
});

test('the plan needs no events and no lock, and is not that of an earlier turn', () => {
  const { folder, database } = folderWithTodos();
  database.exec('BEGIN EXCLUSIVE');
  expect(read([], [], folder).plan).toEqual(PLAN);
  expect(read([user('Later', {}, { timestamp: '2999-01-01T00:00:00Z' })], [], folder).plan).toBeUndefined();
});

test('a damaged table costs only the plan', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'session.db'), 'not a database, though long enough to pass for a header');
  expect(read([user('Go')], [], folder)).toEqual({ request: 'Go', commands: [] });
});

test('a command in the background ends when its exit is read', () => {
  const started = call('a', 'bash', { command: 'make' }, '<command started in background with shellId: k>');
  const ended = call('b', 'read_bash', { shellId: 'k' }, 'late\n<shellId: k completed with exit code 5>', 5);
  expect(read([started]).commands).toEqual([]);
  expect(read([started, ended]).commands).toEqual([{ command: 'make', failed: true, exitCode: 5, output: 'late' }]);
});

test('only an error or an interruption in the middle of the work is a failure', () => {
  expect(read([user('Go'), says('', [{}]), event('abort', { reason: 'user_abort' })]).failure).toBe(INTERRUPTED);
  expect(read([user('Go'), limit, says('Finished.')]).failure).toBeUndefined();
  expect(read([user('Go'), says('Finished.'), limit]).failure).toBeUndefined();
});

test('subagents and stop hooks make no request', () => {
  const agent = { agentId: 'sub' };
  expect(
    read([
      user('Go'),
      says('Nearly.'),
      event('hook.end', { hookType: 'agentStop', output: { decision: 'block', reason: 'Run the linter.' } }),
      user('Run the linter.'),
      user('A skill', { source: 'skill-lint' }),
      says('Finished.'),
      user('Look around', {}, agent),
      { ...says('Looked.'), ...agent },
      user(REMINDER),
      says('Saved.'),
    ]),
  ).toEqual({ request: 'Go', words: 'Finished.', commands: [] });
});

test("VS Code's events, which do not say how a command ended", () => {
  const statuses = ['completed', 'in-progress', 'not-started'];
  const todoList = PLAN.map(({ text }, id) => ({ id, title: text, status: statuses[id] }));
  expect(
    read([
      user('Go'),
      call('a', 'manage_todo_list', JSON.stringify({ todoList })),
      call('b', 'run_in_terminal', { command: 'ls' }),
    ]),
  ).toEqual({ request: 'Go', plan: PLAN, commands: [{ id: 'b', command: 'ls', output: '' }] });
});
