import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { CLIENTS } from '@/clients/catalog';
import { HOOK_EVENTS, type HookEvent } from '@/clients/common/launch';
import { understand } from '@/clients/hooks/hook-call';
import { sessionEvent } from '@/clients/hooks/session-event';
import { HOOK_PAYLOADS, SHELL_CALLS } from '../support/hook-payloads.js';

// The payloads of Cursor and VS Code follow their source. The others are shaped as the real clients sent them.

afterEach(() => vi.unstubAllEnvs());

const KINDS = { 'gemini-cli': 'gemini', 'copilot-cli': 'copilot', vscode: 'vscode', cursor: 'cursor' };

function told(client: string, event: HookEvent, fields: object, kind = KINDS[client] ?? 'claude') {
  const payload = { ...HOOK_PAYLOADS[kind]('/work', 'one'), ...fields };
  return sessionEvent(understand(client, payload), event, payload);
}

const [bash, gemini, copilot, vscode, cursor] = Object.values(SHELL_CALLS).map((call) => call('npm test'));
const opencode = { ...bash, tool_name: 'bash' };
const tool = (tool_name: string, tool_input: unknown) => ({ tool_name, tool_input });
const geminiSaid = (text: string) => ({
  ...gemini,
  tool_response: { llmContent: `<untrusted_context>\n${text}\nProcess Group PGID: 17\n</untrusted_context>` },
});
const copilotSaid = (textResultForLlm: string) => ({
  ...copilot,
  toolResult: { resultType: 'success', textResultForLlm },
});
const FAILED = { failed: true, exitCode: 3, output: 'bad' };

test.each<[string, HookEvent, object, object]>([
  [
    'claude-code',
    'tool-failed',
    { ...bash, error: 'Exit code 3\nbad', duration_ms: 28 },
    { ...FAILED, durationMs: 28 },
  ],
  ['claude-code', 'after-tool', { ...bash, tool_response: { interrupted: false } }, { failed: false, exitCode: 0 }],
  [
    'claude-code',
    'after-tool',
    { ...bash, tool_response: { returnCodeInterpretation: 'No matches found' } },
    { failed: false },
  ],
  ['claude-code', 'after-tool', { ...bash, tool_response: { backgroundTaskId: 'b1' }, duration_ms: 6 }, {}],
  ['codex', 'after-tool', { ...bash, tool_response: 'Exit code: 0' }, { output: 'Exit code: 0' }],
  ['gemini-cli', 'after-tool', geminiSaid('Output: bad\nExit Code: 3'), FAILED],
  ['gemini-cli', 'after-tool', geminiSaid('Output: (empty)'), { failed: false, exitCode: 0, output: '' }],
  [
    'gemini-cli',
    'after-tool',
    { ...gemini, tool_response: { llmContent: 'Command moved to background (PID: 7).' } },
    {},
  ],
  [
    'gemini-cli',
    'after-tool',
    { ...gemini, tool_response: { error: { message: 'bad' } } },
    { failed: true, output: 'bad' },
  ],
  ['copilot-cli', 'after-tool', copilotSaid('bad\n<shellId: 0 completed with exit code 3>'), FAILED],
  ['copilot-cli', 'after-tool', copilotSaid('<command with shellId: 0 is still running after 30 seconds.>'), {}],
  ['copilot-cli', 'tool-failed', { ...copilot, error: 'bad' }, { failed: true, output: 'bad' }],
  ['vscode', 'after-tool', { ...vscode, tool_response: 'bad\nCommand exited with code 3' }, FAILED],
  ['vscode', 'after-tool', { ...vscode, tool_response: 'bad' }, { output: 'bad' }],
  ['cursor', 'after-tool', { ...cursor, tool_output: '{"output":"bad","exitCode":3}', duration: 9000 }, FAILED],
  ['cursor', 'tool-failed', { ...cursor, error_message: 'bad' }, { failed: true, output: 'bad' }],
  ['cursor', 'tool-failed', { ...cursor, error_message: 'Command failed with exit code 3' }, { ...FAILED, output: '' }],
  ['opencode', 'after-tool', { ...opencode, output: 'bad', exit: 3 }, FAILED],
  ['opencode', 'after-tool', { ...opencode, output: 'bad', exit: null }, { failed: true, output: 'bad' }],
])('%s %s gives all that it knows of a command, and no more (%#)', (client, event, fields, outcome) => {
  const after: any = told(client, event, fields);
  expect([after.client, after.use.command, after.outcome]).toEqual([client, 'npm test', outcome]);
  expect(told(client, 'before-tool', fields)).toMatchObject({ kind: 'before-tool', use: after.use });
});

const PATCH =
  '*** Begin Patch\r\n*** Update File: a b.ts\r\n*** Move to: c.ts\r\n@@\r\n+*** Add File: text\r\n*** Delete File: d.ts\r\n*** End Patch';
const PATCHED = ['a b.ts', 'c.ts', 'd.ts'];

test.each<[string, object, string[] | undefined]>([
  ['claude-code', tool('Edit', { file_path: '/work/a' }), ['/work/a']],
  ['claude-code', tool('NotebookEdit', { notebook_path: '/work/a.ipynb' }), ['/work/a.ipynb']],
  ['claude-code', tool('Write', { renamed_field: '/work/a' }), undefined],
  ['codex', tool('apply_patch', { command: PATCH }), PATCHED],
  ['gemini-cli', tool('replace', { file_path: 'a' }), ['a']],
  ['copilot-cli', { toolName: 'apply_patch', toolArgs: PATCH }, PATCHED],
  ['copilot-cli', { toolName: 'create', toolArgs: '{"path":"/work/a"}' }, ['/work/a']],
  ['vscode', tool('Edit', PATCH), PATCHED],
  [
    'vscode',
    tool('multi_replace_string_in_file', { replacements: ['a', 'b', 'a'].map((filePath) => ({ filePath })) }),
    ['a', 'b'],
  ],
  ['cursor', tool('Delete', { file_path: '/work/a' }), ['/work/a']],
  ['opencode', tool('apply_patch', { patchText: PATCH }), PATCHED],
])('%s names the files of an edit (%#)', (client, fields, paths) => {
  const { use }: any = told(client, 'before-tool', fields);
  expect([use.paths, use.command]).toEqual([paths, undefined]);
});

const todos = (field: string) =>
  ['completed', 'in_progress', 'cancelled'].map((status) => ({ [field]: status, status }));
const PLANNED = {
  kind: 'progress',
  plan: [
    { text: 'completed', status: 'done' },
    { text: 'in_progress', status: 'in_progress' },
  ],
};
const asked = (text: string) => ({ kind: 'question', text });
const failed = (failure: string) => ({ kind: 'stop', failure });
const questions = [{ question: 'Which one?' }];
const ATTACHED = '\n--- Content from referenced files ---\nContent from @.env:\nKEY=1\n--- End of content ---';

test.each<[string, HookEvent, object, object | undefined]>([
  ['claude-code', 'prompt', { prompt: 'Fix it' }, { kind: 'prompt', text: 'Fix it' }],
  ['claude-code', 'prompt', { prompt: '<task-notification>\n<task-id>b1</task-id>' }, { kind: 'progress' }],
  ['claude-code', 'after-tool', tool('TodoWrite', { todos: todos('content') }), PLANNED],
  ['claude-code', 'after-tool', { ...tool('TodoWrite', { todos: todos('content') }), agent_id: 'a1' }, undefined],
  ['claude-code', 'question', bash, asked('Allow Bash: npm test?')],
  ['claude-code', 'question', tool('AskUserQuestion', { questions }), asked('Which one?')],
  ['claude-code', 'after-tool', tool('AskUserQuestion', { questions }), { kind: 'progress' }],
  ['claude-code', 'stop', { last_assistant_message: 'Done.' }, { kind: 'stop', words: 'Done.' }],
  [
    'claude-code',
    'stop-failed',
    { error: 'rate_limit', last_assistant_message: 'API Error: 429' },
    failed('API Error: 429'),
  ],
  ['claude-code', 'before-tool', tool('mcp__deckhand__invoke_tool', { command: 'ls' }), undefined],
  ['claude-code', 'before-tool', tool('constructor', {}), undefined],
  ['claude-code', 'stop', { session_id: undefined }, undefined],
  ['claude', 'stop', {}, undefined],
  ['junie', 'stop', {}, undefined],
  ['codex', 'after-tool', tool('update_plan', { plan: todos('step') }), PLANNED],
  ['codex', 'before-tool', tool('request_user_input', { questions }), asked('Which one?')],
  ['codex', 'stop-failed', {}, failed('Interrupted by the user')],
  ['codex', 'session-end', { reason: 'other' }, { kind: 'end' }],
  [
    'gemini-cli',
    'prompt',
    { prompt: `<hook_context>A\nB</hook_context>\n\nSee @.env${ATTACHED}` },
    { kind: 'prompt', text: 'See @.env' },
  ],
  ['gemini-cli', 'stop', { prompt_response: 'First.\nLast.', transcript_path: '/t' }, { kind: 'stop' }],
  ['gemini-cli', 'after-tool', tool('write_todos', { todos: todos('description') }), PLANNED],
  ['gemini-cli', 'question', { notification_type: 'ToolPermission', details: { command: 'ls' } }, asked('Allow ls?')],
  [
    'copilot-cli',
    'question',
    { notification_type: 'permission_prompt', message: 'Run command: ls' },
    asked('Run command: ls'),
  ],
  ['copilot-cli', 'question', { hookName: 'permissionRequest', toolName: 'bash' }, undefined],
  ['copilot-cli', 'stop-failed', { recoverable: true, error: { message: 'Busy' } }, undefined],
  ['copilot-cli', 'stop-failed', { recoverable: false, error: { message: 'No quota' } }, failed('No quota')],
  ['copilot-cli', 'stop', { parentAgentId: 'parent' }, undefined],
  ['copilot-cli', 'prompt', { parentAgentId: 'parent', prompt: 'Look around' }, undefined],
  ['vscode', 'after-tool', tool('manage_todo_list', { todoList: todos('title') }), PLANNED],
  ['vscode', 'before-tool', tool('read_file', { filePath: 'a' }), undefined],
  ['cursor', 'progress', { text: 'Done.' }, { kind: 'progress', words: 'Done.' }],
  ['cursor', 'stop', { status: 'completed' }, { kind: 'stop' }],
  ['cursor', 'stop', { status: 'aborted' }, failed('Interrupted by the user')],
  ['opencode', 'progress', { todos: todos('content') }, PLANNED],
  ['opencode', 'after-tool', { ...opencode, output: 'User aborted the command', exit: null }, undefined],
  ['opencode', 'question', { permission: 'bash', patterns: ['ls'] }, asked('Allow bash: ls?')],
  ['opencode', 'question', { retry: { message: 'No quota' } }, asked('Waiting to try again: No quota')],
  [
    'opencode',
    'stop',
    { error: { name: 'APIError', data: { message: 'No quota', statusCode: 429 } } },
    failed('No quota (429)'),
  ],
])('%s %s tells what happened (%#)', (client, event, fields, happening) => {
  const found = told(client, event, fields);
  expect(found && { ...found, transcript: undefined }).toEqual(
    happening && { ...happening, client, conversation: 'one', folders: ['/work'] },
  );
});

test("a subagent's tools belong to its parent, and a command's folder does not move Cursor's session", () => {
  expect(told('copilot-cli', 'before-tool', { ...copilot, parentAgentId: 'parent' })?.conversation).toBe('parent');
  expect(told('cursor', 'before-tool', { ...cursor, cwd: '/tmp' })?.folders).toEqual(['/work']);
});

test("the transcript is the one named, or Copilot's by its id", () => {
  expect(told('codex', 'session-start', { transcript_path: '/t' })?.transcript).toEqual({
    format: 'codex',
    path: '/t',
  });
  expect(told('cursor', 'session-start', { transcript_path: null })?.transcript).toBeUndefined();
  const path = join(homedir(), '.copilot/session-state/one/events.jsonl');
  expect(told('copilot-cli', 'session-start', {})?.transcript).toEqual({ format: 'copilot', path });
  expect(told('copilot-cli', 'session-start', { sessionId: '../../x' })?.transcript).toBeUndefined();
});

test.each([
  ['claude-code', 'cursor', {}, 'cursor'],
  ['claude-code', 'claude', { VSCODE_PID: '7' }, 'claude-code'],
  ['gemini-cli', 'gemini', { VSCODE_PID: '7' }, 'gemini-cli'],
  ['claude-code', 'vscode', {}, 'vscode'],
  ['vscode', 'vscode', { COPILOT_CLI: '1', TERM_PROGRAM: 'vscode' }, 'copilot-cli'],
  ['copilot-cli', 'copilot', { COPILOT_CLI: '1', VSCODE_PID: '7' }, 'vscode'],
])("in %s's file, a payload of %s with %o comes from %s", (owner, kind, variables, client) => {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  // In VS Code's format, Copilot CLI gives its tools Claude Code's names.
  const call = SHELL_CALLS[client === 'copilot-cli' ? 'claude' : kind]('ls');
  expect(told(owner, 'before-tool', call, kind)).toMatchObject({ client, use: { command: 'ls' } });
});

test('a field of an unexpected type costs detail, never an error', () => {
  const names = 'tool_input toolArgs tool_response toolResult tool_output error prompt details todos questions retry';
  const fields = fc.dictionary(fc.constantFrom(...names.split(' ')), fc.jsonValue());
  const clients = fc.constantFrom(...CLIENTS.filter(({ hooks }) => hooks?.readers).map(({ id }) => id));
  const survives = fc.property(clients, fields, (client, odd) => {
    const call = client === 'opencode' ? opencode : SHELL_CALLS[KINDS[client] ?? 'claude']('ls');
    const kinds = HOOK_EVENTS.map((event) => told(client, event, { ...call, ...odd })?.kind);
    expect(kinds).toEqual(expect.arrayContaining(['prompt', 'before-tool', 'after-tool', 'stop']));
  });
  fc.assert(survives, { seed: 1, numRuns: 300 });
});
