import { expect, test } from 'vitest';
import { INTERRUPTED, PLAN, readerOf, REMINDER, todos } from './support';

const read = readerOf('claude-code');
const user = (content: unknown, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });
const assistant = (block: object, more = {}, model = 'm') => ({
  type: 'assistant',
  message: { model, content: [block] },
  ...more,
});
const says = (text: string, more = {}, model?: string) => assistant({ type: 'text', text }, more, model);
const call = (id: string, name: string, input: object, result = {}, more = {}) => [
  assistant({ type: 'tool_use', id, name, input }),
  user([{ type: 'tool_result', tool_use_id: id, content: '', ...result }], more),
];
const limit = says('API Error: Request rejected (429)', { isApiErrorMessage: true }, '<synthetic>');
const retry = { type: 'system', subtype: 'api_error', error: { status: 429 }, retryAttempt: 1 };
const created = PLAN.flatMap(({ text }, index) =>
  call(`c${index}`, 'TaskCreate', { subject: text }, {}, { toolUseResult: { task: { id: `${index + 1}` } } }),
);

test('a turn that ends in a usage limit', () => {
  expect(
    read([
      user([
        { type: 'text', text: '<ide_opened_file>cart.ts</ide_opened_file>' },
        { type: 'text', text: 'Raise the tax.' },
      ]),
      call('p', 'TodoWrite', { todos: todos('content') }),
      call('a', 'Bash', { command: 'ls' }, { content: 'src' }),
      says('Now the tests.'),
      call('b', 'Bash', { command: 'npm test' }, { content: 'Exit code 3\n1 failed', is_error: true }),
      limit,
      user('<command-name>/usage</command-name>\n<command-message>usage</command-message>'),
      user('<local-command-stdout>100%</local-command-stdout>'),
      says('No response requested.', {}, '<synthetic>'),
    ]),
  ).toEqual({
    request: 'Raise the tax.',
    words: 'Now the tests.',
    plan: PLAN,
    failure: 'API Error: Request rejected (429)',
    commands: [
      { id: 'a', command: 'ls', failed: false, exitCode: 0, output: 'src' },
      { id: 'b', command: 'npm test', failed: true, exitCode: 3, output: '1 failed' },
    ],
  });
});

test('an error is a failure only while it is the end', () => {
  expect(read([user('Go'), retry]).failure).toBeUndefined();
  expect(read([user('Go'), limit, call('a', 'Read', {})]).failure).toBeUndefined();
  expect(read([user('Go'), limit, user('Go on')])).toEqual({ request: 'Go on', commands: [] });
});

test('a command that the user stops has not failed', () => {
  const stopped = call('a', 'Bash', { command: 'sleep 9' }, { is_error: true }, { toolDenialKind: 'user-rejected' });
  expect(
    read([user('Go'), stopped, user([{ type: 'text', text: '[Request interrupted by user for tool use]' }])]),
  ).toEqual({
    request: 'Go',
    failure: INTERRUPTED,
    commands: [],
  });
});

test('what the user did not type is no request, and the answer to our reminder is not the last word', () => {
  expect(
    read([
      user(
        '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
      ),
      user('You are a reviewer.', { isMeta: true }),
      user('This session is being continued', { isCompactSummary: true }),
      says('Nearly.'),
      user('Stop hook feedback:\nRun the linter.', { isMeta: true }),
      says('Reviewed.'),
      user('Look around', { isSidechain: true }),
      says('Looked.', { isSidechain: true }),
      user('<task-notification>\n<summary>Agent finished</summary>\n</task-notification>'),
      user(`Stop hook feedback:\n${REMINDER}`, { isMeta: true }),
      says('Saved.'),
    ]),
  ).toEqual({ request: '/review 12', words: 'Reviewed.', commands: [] });
});

test('an exit code is given only when it is known', () => {
  const started = call('a', 'Bash', { command: 'make' }, {}, { toolUseResult: { backgroundTaskId: 'b1' } });
  const grep = call(
    'b',
    'Bash',
    { command: 'grep x' },
    {},
    { toolUseResult: { returnCodeInterpretation: 'No matches' } },
  );
  const prompt = '<task-notification><tool-use-id>a</tool-use-id><summary>"make" failed with exit code 2</summary>';
  expect(read([started, grep]).commands).toEqual([{ id: 'b', command: 'grep x', failed: false, output: '' }]);
  expect(read([started, { type: 'attachment', attachment: { type: 'queued_command', prompt } }]).commands).toEqual([
    { id: 'a', command: 'make', failed: true, exitCode: 2 },
  ]);
});

test("a turn that changes an earlier turn's tasks has the whole plan, and one that does not has none", () => {
  const earlier = [
    user('Plan it'),
    created,
    call('d', 'TaskCreate', { subject: 'Drop' }, {}, { toolUseResult: { task: { id: '4' } } }),
  ];
  const updates = [
    call('u1', 'TaskUpdate', { taskId: '1', status: 'completed' }),
    call('u2', 'TaskUpdate', { taskId: '2', status: 'in_progress' }),
    call('u3', 'TaskUpdate', { taskId: '2', description: 'More' }),
    call('u4', 'TaskUpdate', { taskId: '3', status: 'completed' }, { is_error: true }),
    call('u5', 'TaskUpdate', { taskId: '4', status: 'deleted' }),
  ];
  expect(read([user('Do it'), ...updates], earlier).plan).toEqual(PLAN);
  expect(read([...earlier, user('Thanks')]).plan).toBeUndefined();
});
