import type { ToolOutcome } from '@shared/session-events';
import { type Fields, fieldsOf, inTag, itemsOf, stringOf, textsOf } from './fields';
import { exited, INTERRUPTED, type Turn } from './turn';

/** What it writes in the user's name: context, and the commands that it runs itself, such as `/usage` or `!ls`. */
const NOT_TYPED = /^<(system-reminder|ide_\w+|command-name|local-command-\w+|bash-\w+|teammate-message)\b/;

/** Undefined for a command that goes on in the background, or that the user refused or stopped. */
function outcomeOf({ content, is_error }: Fields, { toolUseResult, toolDenialKind }: Fields): ToolOutcome | undefined {
  const { backgroundTaskId, interrupted, returnCodeInterpretation } = fieldsOf(toolUseResult);
  if (backgroundTaskId || interrupted || toolDenialKind) return undefined;
  const output = textsOf(content).join('\n');
  // It lets some codes pass, such as grep's 1, and does not say which it was.
  if (!is_error) return returnCodeInterpretation ? { failed: false, output } : exited(0, output);
  const [line, code] = /^Exit code (-?\d+)\n?/.exec(output) ?? [];
  return line ? exited(Number(code), output.slice(line.length)) : { failed: true, output };
}

export function readClaudeCode(entries: Fields[], turn: Turn): void {
  const calls = new Map<unknown, Fields>();

  function commandEnded(id: string, outcome: ToolOutcome | undefined): void {
    const { name, input } = calls.get(id) ?? {};
    if (outcome && (name === 'Bash' || name === 'PowerShell')) {
      turn.ran(id, { id, command: stringOf(fieldsOf(input).command), ...outcome });
    }
  }

  function toolEnded(result: Fields, entry: Fields): void {
    commandEnded(stringOf(result.tool_use_id), outcomeOf(result, entry));
    const { name, input } = calls.get(result.tool_use_id) ?? {};
    const { todos, taskId, subject, status } = fieldsOf(input);
    const { task, success } = fieldsOf(entry.toolUseResult);
    if (result.is_error || success === false) return;
    if (name === 'TodoWrite') turn.planned(todos, 'content');
    if (name === 'TaskCreate') turn.changedStep(fieldsOf(task).id, subject, 'pending');
    if (name === 'TaskUpdate') turn.changedStep(taskId, subject, status);
  }

  function backgroundEnded(notice: string): void {
    const code = /exit code (-?\d+)\)?$/.exec(inTag(notice, 'summary') ?? '')?.[1];
    if (code) commandEnded(inTag(notice, 'tool-use-id') ?? '', exited(Number(code)));
  }

  function userSaid({ isMeta, isCompactSummary, promptSource }: Fields, content: unknown): void {
    const texts = textsOf(content).filter((text) => !NOT_TYPED.test(text));
    const text = texts.join('\n');
    if (texts.length === 0 || isCompactSummary) return;
    if (isMeta) turn.hookSaid(text);
    else if (text.startsWith('[Request interrupted by user')) turn.failed(INTERRUPTED);
    else if (text.startsWith('<task-notification>')) backgroundEnded(text);
    else if (text.startsWith('<command-message>')) {
      turn.asked([inTag(text, 'command-name'), inTag(text, 'command-args')].join(' '));
    } else if (promptSource !== 'system') turn.asked(text);
  }

  for (const entry of entries.filter(({ isSidechain }) => !isSidechain)) {
    const { content, model } = fieldsOf(entry.message);
    const { type: attached, prompt } = fieldsOf(entry.attachment);
    const blocks = (kind: string): Fields[] => itemsOf(content).filter(({ type }) => type === kind);
    if (entry.type === 'user') {
      const results = blocks('tool_result');
      for (const result of results) toolEnded(result, entry);
      if (results.length === 0) userSaid(entry, content);
    } else if (entry.type === 'assistant') {
      // An error that it will retry is a line of another type.
      if (entry.isApiErrorMessage) turn.failed(textsOf(content).join('\n'));
      else if (model !== '<synthetic>') turn.answered(textsOf(content).join('\n'));
      for (const call of blocks('tool_use')) calls.set(call.id, call);
    } else if (attached === 'queued_command') backgroundEnded(stringOf(prompt));
  }
}
