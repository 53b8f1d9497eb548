import type { PlanStep } from '@shared/sessions';

export type Call = [tool: string, input: object | string];

/** The calls by which a model does each thing in one client. Paths are absolute. */
export interface OwnTools {
  shell(command: string): Call[];
  write(path: string, content: string): Call[];
  /** `from` is a whole line, since a patch can replace no less. */
  edit(path: string, from: string, to: string): Call[];
  plan(steps: PlanStep[]): Call[];
}

const completed = (status: string) => (status === 'done' ? 'completed' : status);
const patch = (...lines: string[]): Call[] => [
  ['apply_patch', ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n')],
];

export const OWN_TOOLS: Record<string, OwnTools> = {
  'claude-code': {
    shell: (command) => [['Bash', { command }]],
    write: (file_path, content) => [['Write', { file_path, content }]],
    edit: (file_path, old_string, new_string) => [
      ['Read', { file_path }],
      ['Edit', { file_path, old_string, new_string }],
    ],
    // Tasks are numbered through the session, so this is right only for its first plan.
    plan: (steps) => [
      ...steps.map(({ text }): Call => ['TaskCreate', { subject: text, description: text }]),
      ...steps.flatMap(({ status }, index): Call[] =>
        status === 'pending' ? [] : [['TaskUpdate', { taskId: `${index + 1}`, status: completed(status) }]],
      ),
    ],
  },
  codex: {
    shell: (cmd) => [['exec_command', { cmd }]],
    write: (path, content) => patch(`*** Add File: ${path}`, content.trimEnd().replace(/^/gm, '+')),
    edit: (path, from, to) => patch(`*** Update File: ${path}`, '@@', `-${from}`, `+${to}`),
    plan: (steps) => [
      ['update_plan', { plan: steps.map(({ text, status }) => ({ step: text, status: completed(status) })) }],
    ],
  },
  'gemini-cli': {
    shell: (command) => [['run_shell_command', { command }]],
    write: (file_path, content) => [['write_file', { file_path, content }]],
    edit: (file_path, old_string, new_string) => [
      ['replace', { file_path, instruction: 'Edit', old_string, new_string }],
    ],
    plan: (steps) => [
      ['write_todos', { todos: steps.map(({ text, status }) => ({ description: text, status: completed(status) })) }],
    ],
  },
  'copilot-cli': {
    shell: (command) => [['bash', { command, description: 'Run' }]],
    write: (path, file_text) => [['create', { path, file_text }]],
    edit: (path, old_str, new_str) => [['edit', { path, old_str, new_str }]],
    plan: (steps) =>
      [
        `INSERT INTO todos (id, title) VALUES ${steps.map(({ text }, index) => `('s${index}', '${text}')`).join(', ')}`,
        steps.map(({ status }, index) => `UPDATE todos SET status = '${status}' WHERE id = 's${index}'`).join('; '),
      ].map((query) => ['sql', { description: 'Plan', query }]),
  },
  opencode: {
    shell: (command) => [['bash', { command }]],
    write: (filePath, content) => [['write', { filePath, content }]],
    edit: (filePath, oldString, newString) => [
      ['read', { filePath }],
      ['edit', { filePath, oldString, newString }],
    ],
    plan: (steps) => [
      [
        'todowrite',
        { todos: steps.map(({ text, status }) => ({ content: text, status: completed(status), priority: 'high' })) },
      ],
    ],
  },
};
