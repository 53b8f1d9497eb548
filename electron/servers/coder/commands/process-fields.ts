import * as z from 'zod';
import { type Command, STREAMS } from './command';

const STREAM_BUDGET_BYTES = 12_000;
/** What `timeout` from coreutils answers with. */
const TIMED_OUT_CODE = 124;

export const MAX_TIMEOUT_MS = 600_000;

export const timeoutField = (defaultMs: number) =>
  z.number().int().min(1).max(MAX_TIMEOUT_MS).default(defaultMs).describe('Then all its processes are ended');

export const envField = z
  .record(z.string().regex(/^[^=]+$/), z.union([z.string(), z.number(), z.boolean()]).transform(String))
  .optional()
  .describe('Variables to add');

export const succeeded = ({ exitCode, timedOut }: Command): boolean => exitCode === 0 && !timedOut;

export function statusFields(command: Command) {
  const { id, state, timedOut, exitCode, durationMs } = command;
  const exit_code = timedOut ? TIMED_OUT_CODE : (exitCode ?? null);
  return { process_id: id, state, exit_code, timed_out: timedOut, duration_ms: durationMs };
}

/** The status of a command and the output that was not shown yet, `budget` bytes of each stream at most. */
export function processFields(command: Command, budget = STREAM_BUDGET_BYTES): Record<string, unknown> {
  const fields: Record<string, unknown> = statusFields(command);
  const hints: string[] = [];
  for (const stream of STREAMS) {
    const { text, omittedFrom, end } = command[stream].excerpt(command.shown[stream], budget);
    command.shown[stream] = end;
    fields[stream] = text;
    if (omittedFrom === undefined) continue;
    Object.assign(fields, { [`${stream}_truncated`]: true, [`${stream}_bytes`]: command[stream].length });
    const read = { action: 'read', process_id: command.id, stream, offset: omittedFrom };
    hints.push(`For the rest call process_manage with ${JSON.stringify(read)}.`);
  }
  if (command.timedOut) hints.push('It ran out of time. Raise timeout_ms, or use terminal_exec with background.');
  if (command.state === 'left_children') hints.push('It left processes running; process_manage can read or stop them.');
  return hints.length > 0 ? { ...fields, hint: hints.join(' ') } : fields;
}
