import type { CallDetail, CallRow } from '@shared/contract/activity';
import type { RowPage } from '@shared/contract/channel';
import { DeckhandError } from '@shared/errors';
import { append } from '@shared/groups';
import type { SessionCall } from '@shared/sessions';
import { sql } from '@/platform/storage/sqlite';
import { activityDatabase } from './database';
import { recordedArguments } from './recorded-text';

const GIST_LENGTH = 160;

const OUTCOME = `CASE WHEN calls.state IN ('running', 'waiting') THEN calls.state WHEN calls.state = 'unreported' THEN 'unknown'
  WHEN error_code IS NULL THEN 'succeeded' WHEN error_code = 'interrupted' THEN 'interrupted' ELSE 'failed' END`;
const DURATION = "iif(calls.state IN ('ended', 'unreported'), duration_ms, NULL)";

const COLUMNS = `id, at, client, caller, root, tool, arguments, error_code AS errorCode, exit_code AS exitCode,
  change_id AS changeId, ${DURATION} AS durationMs, ${OUTCOME} AS outcome, source,
  (SELECT session_id FROM turns WHERE id = turn_id) AS session`;

const DETAILS = 'error_message AS errorMessage, output, waited_ms AS waitedMs, approval';

const OUTCOMES = {
  running: "state IN ('running', 'waiting')",
  succeeded: "error_code IS NULL AND state = 'ended'",
  failed: 'error_code IS NOT NULL AND marker IS NULL',
  changed: '(change_id IS NOT NULL OR id IN (SELECT call_id FROM claims WHERE weight > 0))',
};

/** The arguments that say most about a call. Contents and settings are left to the detail view. */
const TELLING =
  /^(action|command|paths?|source|destination|from|to|query|\w*pattern|url|name|symbol|target|summary|question|task)$/;

function tellingValues(value: unknown, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => tellingValues(item, name));
  if (value && typeof value === 'object')
    return Object.entries(value).flatMap(([key, item]) => tellingValues(item, key));
  return typeof value === 'string' && TELLING.test(name) ? [value] : [];
}

function gistOf(json: string): string {
  return [...new Set(tellingValues(JSON.parse(json)))].join(' ').slice(0, GIST_LENGTH);
}

type StoredCall = Omit<CallRow, 'gist'> & { arguments: string };

/** A row without a caller may be from version 0.1.0, whose masking missed more. */
function masked<Call extends StoredCall>(call: Call): Call {
  if (call.caller !== null) return call;
  return { ...call, arguments: recordedArguments(JSON.parse(call.arguments), call.root ?? undefined).json };
}

function toRow({ arguments: json, ...call }: StoredCall): CallRow {
  return { ...call, gist: gistOf(json) };
}

type CallFilter = Partial<Record<'root' | 'client' | 'caller' | 'tool' | 'query', string>> & {
  outcome?: keyof typeof OUTCOMES;
};

/** Newest first. */
export function pageOfCalls(request: CallFilter & { offset: number; limit: number }): RowPage<CallRow> {
  const { offset, limit, root, client, caller, tool, query, outcome } = request;
  const conditions = [
    root && 'root = @root',
    client && 'client = @client',
    caller && 'caller = @caller',
    tool && 'tool = @tool',
    outcome && OUTCOMES[outcome],
    query && "(tool LIKE @like ESCAPE '^' OR arguments LIKE @like ESCAPE '^' OR error_message LIKE @like ESCAPE '^')",
  ].filter(Boolean);
  const from = `FROM calls${conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : ''}`;
  const values = { offset, limit, root, client, caller, tool, like: `%${query?.replace(/[%_^]/g, '^$&')}%` };
  const database = activityDatabase();
  const page = sql<StoredCall>(database, `SELECT ${COLUMNS} ${from} ORDER BY id DESC LIMIT @limit OFFSET @offset`);
  return {
    total: sql<number>(database, `SELECT count(*) ${from}`).pluck().get(values) ?? 0,
    rows: page.all(values).map(masked).map(toRow),
  };
}

/** Kept between requests, so that each reads only the calls that are new. */
const seen = { lastId: 0, clients: new Set<string>(), tools: new Set<string>() };

export function namesInCalls(): { clients: string[]; tools: string[] } {
  const added = sql<Pick<CallRow, 'id' | 'client' | 'tool'>>(
    activityDatabase(),
    'SELECT max(id) AS id, client, tool FROM calls WHERE id > ? GROUP BY client, tool',
  );
  for (const { id, client, tool } of added.all(seen.lastId)) {
    seen.lastId = Math.max(seen.lastId, id);
    seen.clients.add(client);
    seen.tools.add(tool);
  }
  return { clients: [...seen.clients].toSorted(), tools: [...seen.tools].toSorted() };
}

export function requireCall(id: number): CallDetail {
  const call = sql<Omit<CallDetail, 'gist'>>(
    activityDatabase(),
    `SELECT ${COLUMNS}, ${DETAILS} FROM calls WHERE id = ?`,
  ).get(id);
  if (call) return { ...masked(call), gist: toRow(masked(call)).gist };
  throw new DeckhandError('CALL_NOT_FOUND', 'This call is no longer kept.', 'Choose a newer one.');
}

/** By the id of their turn, oldest first. */
export function callsOfSession(sessionId: string): Map<number, SessionCall[]> {
  const rows = sql<SessionCall & { turn_id: number; arguments: string }>(
    activityDatabase(),
    `SELECT turn_id, calls.id, at, source, tool, arguments, ${OUTCOME} AS outcome, exit_code, ${DURATION} AS duration_ms, output
     FROM turns JOIN calls ON turn_id = turns.id WHERE session_id = ? ORDER BY at, calls.id`,
  ).all(sessionId);
  const calls = new Map<number, SessionCall[]>();
  for (const { turn_id, arguments: json, ...call } of rows) {
    const { command } = JSON.parse(json) as { command?: unknown };
    append(calls, turn_id, { ...call, command: typeof command === 'string' ? command : null, gist: gistOf(json) });
  }
  return calls;
}

/** The command of a call, if it had one and took at least `minMs`. */
export function longCommand(id: number, minMs: number): string | undefined {
  const query = "SELECT arguments ->> 'command' FROM calls WHERE id = ? AND duration_ms >= ?";
  return sql<string | null>(activityDatabase(), query).pluck().get(id, minMs) ?? undefined;
}

/** The highest id of a change that a call names. */
export function lastRecordedChange(): number {
  try {
    return sql<number | null>(activityDatabase(), 'SELECT max(change_id) FROM calls').pluck().get() ?? 0;
  } catch {
    // A record that cannot be read offers no Undo.
    return 0;
  }
}
