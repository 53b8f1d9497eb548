import type { ToolOutcome, ToolUse, TurnDetails } from '@shared/session-events';
import { INTERRUPTED } from '@shared/shortfall';
import { statement } from '../calls/database';
import { maskedEnd, recordedArguments } from '../calls/recorded-text';
import { makeRoomAfter } from '../calls/retention';
import { now, type SessionRow, type TurnRow } from './rows';

/** The row of a call of the client's own tools. */
export interface ClientCall {
  id: number;
  at: string;
  turn_id: number;
  tool: string;
  use_id: string | null;
  /** JSON: its command, or the files that it names. What it writes into them is left to the checkpoints. */
  arguments: string;
  state: string;
  exit_code: number | null;
}

const MAX_NAMED_PATHS = 100;

export const argumentsOf = ({ command, paths }: Pick<ToolUse, 'command' | 'paths'>): string =>
  recordedArguments(paths ? { paths: paths.slice(0, MAX_NAMED_PATHS) } : { command }, undefined).json;

export const clientCallsOf = (turn: Pick<TurnRow, 'id'>): ClientCall[] =>
  statement<ClientCall>("SELECT * FROM calls WHERE turn_id = ? AND source = 'client' ORDER BY id").all(turn.id);

export function beginClientCall(session: SessionRow, turn: TurnRow, use: ToolUse): number {
  const { lastInsertRowid } = statement(
    `INSERT INTO calls (at, client, caller, root, tool, arguments, duration_ms, state, source, turn_id, use_id)
     VALUES (?, ?, ?, ?, ?, ?, 0, 'running', 'client', ?, ?)`,
  ).run(now(), session.client, session.id, session.root, use.tool, argumentsOf(use), turn.id, use.id);
  makeRoomAfter(Number(lastInsertRowid));
  return Number(lastInsertRowid);
}

/** The start of the call that has now ended. Without an id that is the latest like it, as an earlier one may have been refused. */
export function findClientCall(conversation: string, use: ToolUse): ClientCall | undefined {
  const calls = `SELECT calls.* FROM sessions CROSS JOIN turns ON session_id = sessions.id CROSS JOIN calls ON turn_id = turns.id
    WHERE conversation = @conversation AND source = 'client'
      AND number > (SELECT max(number) - 2 FROM turns WHERE session_id = sessions.id)`;
  const latest = 'ORDER BY calls.id DESC LIMIT 1';
  if (use.id) return statement<ClientCall>(`${calls} AND use_id = @id ${latest}`).get({ conversation, id: use.id });
  const alike = `${calls} AND calls.state = 'running' AND tool = @tool AND arguments = @json ${latest}`;
  return statement<ClientCall>(alike).get({ conversation, tool: use.tool, json: argumentsOf(use) });
}

export const hasFailed = ({ failed, exitCode }: ToolOutcome): boolean | undefined =>
  exitCode ? true : (failed ?? (exitCode === 0 ? false : undefined));

function storeOutcome(id: number, outcome: ToolOutcome): void {
  const { exitCode, output } = outcome;
  const failed = hasFailed(outcome);
  const [code, message] = exitCode
    ? ['command_failed', `It exited with code ${exitCode}.`]
    : ['tool_failed', 'It failed.'];
  statement(
    'UPDATE calls SET state = ?, error_code = ?, error_message = ?, exit_code = ?, output = ? WHERE id = ?',
  ).run(
    failed === undefined ? 'unreported' : 'ended',
    failed ? code : null,
    failed ? message : null,
    exitCode,
    failed && output ? maskedEnd(output) : null,
    id,
  );
}

export function endClientCall({ id, at }: Pick<ClientCall, 'id' | 'at'>, outcome: ToolOutcome): void {
  storeOutcome(id, outcome);
  const durationMs = outcome.durationMs ?? Math.max(0, Date.now() - Date.parse(at));
  statement('UPDATE calls SET duration_ms = ? WHERE id = ?').run(durationMs, id);
}

export function abandonClientCall({ id }: ClientCall): void {
  statement("UPDATE calls SET state = 'abandoned', error_code = ?, error_message = ? WHERE id = ?").run(
    INTERRUPTED.code,
    'It was refused or cut off: the client never told of its end.',
    id,
  );
}

/** Gives the commands of a turn the outcomes that only the transcript has. */
export function fillOutcomes(turn: TurnRow, commands: TurnDetails['commands']): void {
  const calls = clientCallsOf(turn);
  const isUntold = (call: ClientCall): boolean => call.state === 'unreported' || call.state === 'running';
  if (!calls.some(isUntold)) return;
  for (const outcome of commands) {
    const byId = calls.findIndex(({ use_id }) => outcome.id !== undefined && use_id === outcome.id);
    const json = byId < 0 && argumentsOf({ command: outcome.command });
    const index = json ? calls.findIndex((call) => call.arguments === json) : byId;
    const [call] = index < 0 ? [] : calls.splice(index, 1);
    if (call && isUntold(call)) storeOutcome(call.id, outcome);
  }
}
