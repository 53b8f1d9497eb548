import { expect, test } from 'vitest';
import { INTERRUPTED, PLAN, readerOf, REMINDER, todos } from './support';

const read = readerOf('gemini-cli');
let count = 0;
const message = (type: string, content: unknown, more = {}) => ({ id: `m${count++}`, type, content, ...more });
const user = (text: string, more = {}) => [message('user', [{ text }], more), { $set: {} }];
const says = (text: string) => message('gemini', text);

/** As it is written: the words, then with the call, then with its result, and the result again in the user's name. */
function call(words: string, name: string, args: object, output: string, status = 'success') {
  const [said, id] = [says(words), `c${count}`];
  const result = [{ functionResponse: { id, name, response: { output } } }];
  return [
    said,
    { ...said, toolCalls: [{ id, name, args, status: 'scheduled' }] },
    { ...said, toolCalls: [{ id, name, args, status, result }] },
    message('user', result),
  ];
}
const shell = (command: string, text: string, status?: string) =>
  call('', 'run_shell_command', { command }, `<untrusted_context>\n${text}\n</untrusted_context>`, status);

test('a turn that ends in a usage limit', () => {
  expect(
    read([
      user('<session_context>Today</session_context>'),
      user('<hook_context>A handoff</hook_context>\n\nRaise the tax.'),
      call(
        'A plan.',
        'write_todos',
        { todos: [...todos('description'), { description: 'No', status: 'cancelled' }] },
        '',
      ),
      shell('cat log', 'Output: Exit Code: 9\nend\nProcess Group PGID: 7'),
      shell('npm test', 'Output: 1 failed\nExit Code: 3\nProcess Group PGID: 8'),
      shell('crash', 'Output: (empty)\nSignal: 9\nProcess Group PGID: 9'),
      shell('serve', 'Command moved to background (PID: 10).'),
      message('error', '[API Error: You have exhausted your daily quota.]\nPlease wait.'),
      message('info', 'This request failed.'),
    ]),
  ).toEqual({
    request: 'Raise the tax.',
    words: 'A plan.',
    plan: PLAN,
    failure: 'API Error: You have exhausted your daily quota.',
    commands: [
      { command: 'cat log', failed: false, exitCode: 0, output: 'Exit Code: 9\nend' },
      { command: 'npm test', failed: true, exitCode: 3, output: '1 failed' },
      { command: 'crash', failed: true, output: '' },
    ],
  });
});

test('an interruption stands though the message is written again after it', () => {
  const [said, scheduled, cancelled, answer] = shell('sleep 9', '', 'cancelled');
  const placeholder = message('gemini', [{ text: 'Interrupted.' }]);
  expect(
    read([user('Go'), said, scheduled, message('info', 'Request cancelled.'), cancelled, answer, placeholder]),
  ).toEqual({
    request: 'Go',
    failure: INTERRUPTED,
    commands: [],
  });
});

test('what the user did not type is no request, and an error of a command of its own is no failure', () => {
  const shown = { displayContent: [{ text: '/review 12' }] };
  expect(
    read([
      user('You are a reviewer.', shown),
      user('Please continue.'),
      user('System: Potential loop detected.'),
      says('Reviewed.'),
      user(REMINDER, shown),
      says('Saved.'),
      message('error', 'Unknown command: /x'),
    ]),
  ).toEqual({ request: '/review 12', words: 'Reviewed.', commands: [] });
});

test('a summary, and the messages that are repeated after it, begin no turn', () => {
  const compression = () => [
    ...user('Summary'),
    message('gemini', [{ text: 'Got it. Thanks for the additional context!' }]),
    ...user('An older request'),
    message('gemini', [{ text: 'Older words.' }]),
    { $patch: {} },
  ];
  expect(read([compression(), user('Go'), says('Working.'), compression()])).toEqual({
    request: 'Go',
    words: 'Working.',
    commands: [],
  });
});
