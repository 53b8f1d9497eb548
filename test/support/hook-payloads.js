const timestamp = '2027-01-01T00:00:00Z';

/** What each kind of client sends to a hook, given its folder and the id of the conversation. */
export const HOOK_PAYLOADS = {
  claude: (cwd, id) => ({ session_id: id, cwd, hook_event_name: 'x' }),
  gemini: (cwd, id) => ({ session_id: id, cwd, timestamp }),
  copilot: (cwd, id) => ({ sessionId: id, cwd, timestamp: 1 }),
  vscode: (cwd, id) => ({ session_id: id, cwd, hook_event_name: 'x', timestamp }),
  cursor: (cwd, id) => ({ conversation_id: id, workspace_roots: [cwd], loop_count: 0 }),
};

/** The fields by which each kind of client names a call of its shell tool. */
export const SHELL_CALLS = {
  claude: (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call_1' }),
  gemini: (command) => ({ tool_name: 'run_shell_command', tool_input: { command } }),
  copilot: (command) => ({ toolName: 'bash', toolArgs: { command, description: 'Run' } }),
  vscode: (command) => ({ tool_name: 'run_in_terminal', tool_input: { command }, tool_use_id: 'call_1' }),
  cursor: (command) => ({ tool_name: 'Shell', tool_input: { command, cwd: '' }, tool_use_id: 'call_1', cwd: '' }),
};
