import type { ToolOutcome } from '@shared/session-events';
import { type Fields, fieldsOf, itemsOf, stringOf, textsOf } from './fields';
import { exited, INTERRUPTED, REMINDER_OPENING, type Turn } from './turn';

/** What it tells the model in the user's name. */
const NOT_TYPED =
  /^(<session_context>|System: |Please continue\.$|Here is (the|a summary of changes in the) user's editor context)/;
const AFTER_SUMMARY = 'Got it. Thanks for the additional context!';
/** The lines that follow a command's output. The first is left out for 0. */
const TRAILER = /(?:\nExit Code: (-?\d+))?(\nSignal: \w+)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?$/;

/** From what its shell tool tells the model. Undefined if that is no output, as for a command in the background. */
export function geminiShellOutcome(answer: string): ToolOutcome | undefined {
  const text = answer.replace(/^<untrusted_context.*\n|\n<\/untrusted_context>$/g, '');
  if (!text.startsWith('Output: ')) return undefined;
  const [trailer = '', code = 0, signal] = TRAILER.exec(text) ?? [];
  const output = text.slice('Output: '.length, text.length - trailer.length).replace(/^\(empty\)$/, '');
  return signal ? { failed: true, output } : exited(Number(code), output);
}

function readCall({ id, name, args, status, result }: Fields, turn: Turn): void {
  const { command, todos } = fieldsOf(args);
  if (name === 'write_todos' && status === 'success') turn.planned(todos, 'description');
  if (name !== 'run_shell_command' || (status !== 'success' && status !== 'error')) return;
  const { output, error } = fieldsOf(fieldsOf(itemsOf(result)[0]?.functionResponse).response);
  const outcome = error ? { failed: true, output: stringOf(error) } : geminiShellOutcome(stringOf(output));
  // Its hooks give no id.
  if (outcome) turn.ran(id, { command: stringOf(command), ...outcome });
}

function readRequest({ content, displayContent }: Fields, turn: Turn): void {
  if (itemsOf(content).some(({ functionResponse }) => functionResponse)) return;
  const [sent = ''] = textsOf(content);
  if (!sent || NOT_TYPED.test(sent)) return;
  // A command of the user's own is sent spelt out. A stop hook's words are shown as the request that they follow.
  const [typed = sent] = sent.startsWith(REMINDER_OPENING) ? [] : textsOf(displayContent);
  turn.asked(typed.replace(/^<hook_context>[^]*?<\/hook_context>/, ''));
}

export function readGeminiCli(entries: Fields[], turn: Turn): void {
  const seen = new Set<unknown>();
  let isRepeating = false;
  entries.forEach((entry, index) => {
    const { id, type, content } = entry;
    // A message is written again whenever one of its calls moves on.
    const isNew = !seen.has(id);
    seen.add(id);
    // After a summary it repeats the messages that it keeps, under new ids, and then removes the old ones.
    if (entry.$patch || entry.$rewindTo) isRepeating = false;
    if (type === 'user' && isNew) {
      const next = entries.slice(index + 1, index + 3).find((later) => later.type);
      isRepeating ||= textsOf(next?.content)[0] === AFTER_SUMMARY;
      if (!isRepeating) readRequest(entry, turn);
    }
    // Only what a model has just said is plain text.
    if (type === 'gemini' && typeof content === 'string') {
      isRepeating = false;
      if (isNew) turn.answered(content);
      for (const call of itemsOf(entry.toolCalls)) readCall(call, turn);
    }
    // It notes these two only in a terminal.
    if (type === 'info' && content === 'Request cancelled.') turn.failed(INTERRUPTED);
    const apiError = type === 'error' && /^\[(API Error: [^]*)\]/.exec(stringOf(content));
    if (apiError) turn.failed(apiError[1]);
  });
}
