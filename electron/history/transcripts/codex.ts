import { type Fields, fieldsOf, numberOf, parseFields, stringOf, textsOf } from './fields';
import { exited, INTERRUPTED, type Turn } from './turn';

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const STEP = new RegExp(String.raw`\bstep["']?: *(${QUOTED}),\s*["']?status["']?: *["'](\w+)`, 'g');

const COMMAND = new RegExp(String.raw`\bcmd["']?: *(${QUOTED})`, 'g');

const unquoted = (quoted = ''): string =>
  stringOf(parseFields(`{"text":${quoted}}`).text) || quoted.slice(1, -1).replaceAll("\\'", "'");

/** A command that its sandbox stopped has no item. Its outcome is known if the script ran no other, and printed the result. */
function readScriptResult(script: string, output: unknown, turn: Turn): void {
  const [only, ...others] = script.matchAll(COMMAND);
  const result = textsOf(output)
    .map(parseFields)
    .find(({ exit_code }) => typeof exit_code === 'number');
  if (!only || others.length > 0 || !result) return;
  turn.ran(result, { command: unquoted(only[1]), ...exited(Number(result.exit_code), stringOf(result.output)) });
}

/** Most of its models call tools from a script, and only that is kept. Steps that the script computes are lost. */
function readScript(script: string, turn: Turn): void {
  const [, ...calls] = script.split('tools.update_plan(');
  const steps = [...(calls.at(-1) ?? '').matchAll(STEP)].map(([, quoted, status]) => ({
    step: unquoted(quoted),
    status,
  }));
  if (steps.length > 0) turn.planned(steps, 'step');
}

function readItem(item: Fields, turn: Turn): void {
  if (item.type === 'UserMessage') turn.asked(textsOf(item.content).join('\n'));
  if (item.type === 'AgentMessage') turn.answered(textsOf(item.content).join('\n'));
  if (item.type !== 'CommandExecution' || item.status === 'declined' || item.source === 'user_shell') return;
  const exitCode = numberOf(item.exit_code);
  const output = stringOf(item.aggregated_output);
  turn.ran(item.id, {
    id: stringOf(item.id),
    // The shell and its flags come first.
    command: stringOf(Array.isArray(item.command) ? item.command.at(-1) : item.command),
    ...(exitCode === undefined ? { failed: item.status === 'failed', output } : exited(exitCode, output)),
  });
}

function readEvent(event: Fields, turn: Turn): void {
  if (event.type === 'item_completed') readItem(fieldsOf(event.item), turn);
  // Sessions that are not kept as items have these two instead.
  if (event.type === 'user_message') turn.asked(stringOf(event.message));
  if (event.type === 'agent_message') turn.answered(stringOf(event.message));
  if (event.type === 'turn_aborted' && event.reason === 'interrupted') turn.failed(INTERRUPTED);
  if (event.type !== 'task_complete') return;
  if (event.error) turn.failed(fieldsOf(event.error).message);
  else turn.answered();
}

/** Its events say who spoke. The model's own record does not tell the user's words from context and summaries. */
export function readCodex(entries: Fields[], turn: Turn): void {
  const running = new Map<unknown, string>();
  /** The latest script, while no item has told of a command of it. */
  let script = '';
  for (const entry of entries) {
    const payload = fieldsOf(entry.payload);
    const { type, name, call_id: id } = payload;
    if (entry.type === 'event_msg') {
      readEvent(payload, turn);
      running.delete(fieldsOf(payload.item).id);
      if (fieldsOf(payload.item).type === 'CommandExecution') script = '';
    } else if (type === 'message' && payload.role === 'user') {
      for (const text of textsOf(payload.content)) if (text.startsWith('<hook_prompt')) turn.hookSaid(text);
    } else if (name === 'exec') readScript((script = stringOf(payload.input)), turn);
    else if (type === 'custom_tool_call_output') readScriptResult(script, payload.output, turn);
    else if (name === 'update_plan') turn.planned(parseFields(payload.arguments).plan, 'step');
    else if (name === 'exec_command') running.set(id, stringOf(parseFields(payload.arguments).cmd));
    else if (type === 'function_call_output' && running.has(id)) {
      // No item told of its end.
      const [head = '', ...output] = stringOf(payload.output).split('\nOutput:\n');
      const code = /^Process exited with code (-?\d+)$/m.exec(head)?.[1];
      const outcome = exited(Number(code), output.join('\nOutput:\n'));
      if (code) turn.ran(id, { id: stringOf(id), command: running.get(id) ?? '', ...outcome });
    }
  }
}
