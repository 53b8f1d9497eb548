import type { activityChannels, CallDetail, CallRow } from '@shared/contract/activity';
import type { Handlers } from '@shared/contract/channel';
import { DeckhandError } from '@shared/errors';
import { activityDatabase, recordActivity } from '@/history/calls/activity';
import { recordedArguments } from '@/history/calls/recorded-text';
import { sql } from '@/platform/storage/sqlite';

const GIST_LENGTH = 160;

const COLUMNS = `id, at, client, caller, root, tool, arguments, error_code AS errorCode, exit_code AS exitCode,
  change_id AS changeId, iif(state = 'ended', duration_ms, NULL) AS durationMs,
  CASE WHEN marker IS NOT NULL THEN state WHEN error_code IS NULL THEN 'succeeded'
    WHEN error_code = 'interrupted' THEN 'interrupted' ELSE 'failed' END AS outcome`;

const DETAILS = 'error_message AS errorMessage, output, waited_ms AS waitedMs, approval';

const OUTCOMES = {
  running: 'marker IS NOT NULL',
  succeeded: 'error_code IS NULL AND marker IS NULL',
  failed: 'error_code IS NOT NULL AND marker IS NULL',
  changed: 'change_id IS NOT NULL',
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

/** Kept between requests, so that each reads only the calls that are new. */
const seen = { lastId: 0, clients: new Set<string>(), tools: new Set<string>() };

export const activityHandlers: Handlers<typeof activityChannels> = {
  'activity.page'({ offset, limit, root, client, caller, tool, query, outcome }) {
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
  },
  'activity.names'() {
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
  },
  'activity.get'({ id }) {
    const call = sql<Omit<CallDetail, 'gist'>>(
      activityDatabase(),
      `SELECT ${COLUMNS}, ${DETAILS} FROM calls WHERE id = ?`,
    ).get(id);
    if (call) return { ...masked(call), gist: toRow(masked(call)).gist };
    throw new DeckhandError('CALL_NOT_FOUND', 'This call is no longer kept.', 'Choose a newer one.');
  },
  async 'changes.get'({ id }) {
    const { paths, diff, undoneBy } = (await import('@/servers/coder/changes/undo')).describeChange(id);
    return { paths, diff, undoneBy };
  },
  async 'changes.undo'({ id }) {
    const { describeChange, undoChange } = await import('@/servers/coder/changes/undo');
    const { root, paths } = describeChange(id);
    const startedAt = performance.now();
    const changeId = await undoChange(id);
    const [rawArguments, durationMs] = [{ change_id: id, paths }, performance.now() - startedAt];
    recordActivity({ client: 'panel', root, tool: 'undo_edit', rawArguments, durationMs, changeId });
  },
};
