import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { requiredParameter } from '../../host/required';
import type { Session } from '../../host/session';
import { defineTool } from '../../host/tool';
import { approvalDetail } from './approval-detail';
import { type Command, STREAMS } from './command';
import { MAX_TIMEOUT_MS, processFields, statusFields } from './process-fields';
import { commandsOf, requireCommand } from './session-commands';
import { outputEnd } from './shortfall';
import { waitForOutput } from './wait-for-output';

const MAX_UNREAD_INPUT_BYTES = 16 * 1024 * 1024;
const WAIT_FOR_TEXT_MS = 30_000;
const WAIT_FOR_ANSWER_MS = 1000;

const chosenCommand = (session: Session, input: { action: string; process_id: number | undefined }): Command =>
  requireCommand(session, requiredParameter(input, 'process_id'));

function write({ id, state, child: { stdin } }: Command, text: string, close: boolean): void {
  if (state !== 'running' || !stdin.writable) {
    throw new DeckhandError(
      'stdin_closed',
      `Process ${id} takes no more input.`,
      'Start the program again with terminal_exec and background.',
    );
  }
  if (stdin.writableLength > MAX_UNREAD_INPUT_BYTES) {
    throw new DeckhandError('stdin_full', `Process ${id} is not reading its input.`, 'Wait for it, or stop it.');
  }
  if (close) stdin.end(text);
  else stdin.write(text);
}

function page(command: Command, stream: (typeof STREAMS)[number], offset: number): object {
  const log = command[stream];
  const { text, start, end } = log.page(offset);
  return {
    ...statusFields(command),
    [stream]: text,
    offset: start,
    total_bytes: log.length,
    ...((end < log.length || command.isActive) && { next_offset: end }),
    ...(start > offset && { hint: `${start - offset} bytes were skipped: only the start and end of it are kept.` }),
  };
}

export const processManage = defineTool({
  name: 'process_manage',
  description:
    'List, read, write to or stop background processes, and page through long output of any earlier command. ' +
    'A read returns the output that is new since the last one.',
  keywords: `stop, logs, job, repl, stdin, pid, running, watcher, daemon, hung, alive, restart, ctrl,
    cancel, still running, running server, stop server, server output, server printed, send input,
    wait until ready, truncated output, rest of output, background job, running program, finished yet,
    command output, more output, running command, wait for, interactive process, type into`.split(/,\s+/),
  input: z.object({
    action: z.enum(['list', 'read', 'write', 'stop']),
    process_id: z.number().int().optional().describe('From the reply of the tool that ran the command'),
    offset: z.number().int().min(0).optional().describe('read: the page of one stream that starts at this byte'),
    stream: z.enum(STREAMS).default('stdout').describe('read: the stream that offset refers to'),
    input: z.string().default('').describe('write: sent as it is, so end a line with \\n'),
    close_stdin: z.boolean().default(false).describe('write: signal the end of input'),
    wait_for: z.string().min(1).max(200).optional().describe('read, write: wait until new output holds this text'),
    wait_ms: z
      .number()
      .int()
      .min(0)
      .max(MAX_TIMEOUT_MS)
      .optional()
      .describe('The longest wait for new output: 30000 with wait_for, else 1000 for write and 0 for read'),
  }),
  example: { action: 'read', process_id: 1, wait_for: 'Listening on' },
  effect: 'guarded',
  runsPrograms: true,
  async intent({ action, process_id, input, close_stdin }, context) {
    // Stopping ends only what this same connection started.
    if (action === 'stop') return { effect: 'record' };
    if (action !== 'write') return { effect: 'read' };
    const { line, cwd } = chosenCommand(context.session, { action, process_id }).spec;
    const others = { write_to_it: input, close_stdin: close_stdin || undefined };
    return { effect: 'guarded', detail: approvalDetail(line, (await context.workspace()).root, cwd, others) };
  },
  async run({ action, process_id, offset, stream, input, close_stdin, wait_for, wait_ms }, context) {
    const { session, signal } = context;
    if (action === 'list') {
      const describe = (command: Command) => ({ ...statusFields(command), command: command.spec.line.slice(0, 200) });
      return { processes: commandsOf(session).map(describe) };
    }
    const command = chosenCommand(session, { action, process_id });
    if (action === 'stop') await command.stop();
    if (action === 'write') write(command, input, close_stdin);
    const waitMs = wait_ms ?? (wait_for ? WAIT_FOR_TEXT_MS : action === 'write' ? WAIT_FOR_ANSWER_MS : 0);
    const found = await waitForOutput(command, waitMs, signal, wait_for);
    if (wait_for && !found)
      context.reportShortfall({
        code: 'text_not_seen',
        message: 'The text that it waited for did not come.',
        output: outputEnd(command),
      });
    const output = offset === undefined ? processFields(command) : page(command, stream, offset);
    return { ...output, ...(wait_for && { found }) };
  },
});
