import { expect, test } from 'vitest';
import { INTERRUPTED, PLAN, readerOf, REMINDER, todos } from './support';

const read = readerOf('codex');
const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
const item = (type: string, more: object) => event('item_completed', { item: { type, ...more } });
const response = (type: string, more: object) => ({ type: 'response_item', payload: { type, ...more } });
const message = (role: string, text: string) => response('message', { role, content: [{ type: 'input_text', text }] });
const user = (text: string) => [message('user', text), item('UserMessage', { content: [{ type: 'text', text }] })];
const says = (text: string) => [
  item('AgentMessage', { content: [{ type: 'Text', text }] }),
  message('assistant', text),
];
const script = (input: string) => response('custom_tool_call', { name: 'exec', call_id: 's', input });
const call = (call_id: string, name: string, input: object) =>
  response('function_call', { name, call_id, arguments: JSON.stringify(input) });
const output = (call_id: string, text: string) => response('function_call_output', { call_id, output: text });
const ran = (id: string, command: string, exit_code: number, aggregated_output: string) =>
  item('CommandExecution', { id, command: ['/bin/bash', '-lc', command], exit_code, aggregated_output });

test('a turn of scripts that ends in a usage limit', () => {
  expect(
    read([
      user('Raise the tax.'),
      script(`await tools.update_plan(${JSON.stringify({ plan: todos('step') })})`),
      says('Now the tests.'),
      script('text(await tools.exec_command({cmd: "npm test"}))'),
      ran('exec-1', 'npm test', 3, '1 failed\n'),
      event('task_complete', { error: { message: 'You’ve hit your usage limit.' } }),
    ]),
  ).toEqual({
    request: 'Raise the tax.',
    words: 'Now the tests.',
    plan: PLAN,
    failure: 'You’ve hit your usage limit.',
    commands: [{ id: 'exec-1', command: 'npm test', failed: true, exitCode: 3, output: '1 failed\n' }],
  });
});

test('a plan is read as a model writes JavaScript, and one that is computed is not guessed', () => {
  const written = `tools.update_plan({ plan: [\n{ step: 'Don\\'t', status: 'completed' },\n{step:"Say \\"hi\\"",\nstatus:"pending"}] })`;
  expect(read([script(written)]).plan).toEqual([
    { text: "Don't", status: 'done' },
    { text: 'Say "hi"', status: 'pending' },
  ]);
  expect(read([script('tools.update_plan({ plan })')]).plan).toBeUndefined();
  expect(read([call('p', 'update_plan', { plan: todos('step') })]).plan).toEqual(PLAN);
});

test('each command is there once, when it has ended', () => {
  expect(
    read([
      call('a', 'exec_command', { cmd: 'make' }),
      output('a', 'Process running with session ID 7\nOutput:\nProcess exited with code 9\n'),
      call('b', 'exec_command', { cmd: 'ls' }),
      ran('b', 'ls', 0, 'all of it'),
      output('b', 'Process exited with code 0\nOutput:\nall…'),
      item('CommandExecution', { id: 'c', command: ['rm'], status: 'declined' }),
      event('turn_aborted', { reason: 'interrupted' }),
    ]),
  ).toEqual({
    failure: INTERRUPTED,
    commands: [{ id: 'b', command: 'ls', failed: false, exitCode: 0, output: 'all of it' }],
  });
});

test('a session that is not kept as items', () => {
  expect(
    read([
      event('user_message', { message: 'Test it' }),
      call('a', 'exec_command', { cmd: 'npm test' }),
      output('a', 'Wall time: 1 seconds\nProcess exited with code 1\nOutput:\nbad\n'),
      event('agent_message', { message: 'It fails.' }),
    ]),
  ).toEqual({
    request: 'Test it',
    words: 'It fails.',
    commands: [{ id: 'a', command: 'npm test', failed: true, exitCode: 1, output: 'bad\n' }],
  });
});

test('the last turn counts, without context, summaries or our reminder', () => {
  expect(
    read([
      user('First'),
      ran('a', 'ls', 0, ''),
      event('task_complete', { error: { message: '429' } }),
      user('Second'),
      message('user', '<environment_context></environment_context>'),
      says('Finished.'),
      message('assistant', 'A summary for the next model'),
      message('user', `<hook_prompt hook_run_id="stop:1">${REMINDER}</hook_prompt>`),
      says('Saved.'),
      event('task_complete', { last_agent_message: 'Saved.' }),
    ]),
  ).toEqual({ request: 'Second', words: 'Finished.', commands: [] });
});

test('a command that the sandbox stopped has its outcome from its script, and one with an item is told once', () => {
  const printed = (exit_code: number) =>
    response('custom_tool_call_output', {
      output: [{ text: 'Script completed' }, { text: JSON.stringify({ exit_code, output: 'Read-only' }) }],
    });
  const runs = (command: string) => script(`text(await tools.exec_command({cmd: '${command}'}))`);
  const { commands } = read([
    user('Go'),
    runs('git mv a b'),
    printed(128),
    runs('ls'),
    ran('exec-2', 'ls', 0, ''),
    printed(0),
  ]);
  expect(commands).toMatchObject([{ command: 'git mv a b', exitCode: 128, output: 'Read-only' }, { id: 'exec-2' }]);
});
