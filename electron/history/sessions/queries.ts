import type { RowPage } from '@shared/contract/channel';
import { DeckhandError } from '@shared/errors';
import { groupBy } from '@shared/groups';
import type { PlanStep, SessionDetail, SessionState, SessionSummary, SessionTurn } from '@shared/sessions';
import { statement } from '../calls/database';
import { callsOfSession } from '../calls/queries';
import { changedFiles, namedFiles, withoutRuns } from './files';
import { rewindsOf, type TracedChange, tracedChanges } from './rewinds';
import { lastTurn, requireSession, selectSessions, type SessionRow, turnsOf } from './rows';

const MAX_QUERY_WORDS = 32;

export interface SessionFilter {
  /** Sessions in any of these folders, or in any of these repositories, by their stamps. */
  places?: { roots: string[]; repositories: string[] } | undefined;
  client?: string | undefined;
  states?: SessionState[] | undefined;
  /** Words that must all occur, in requests, last words, plans, commands or the names of changed files. */
  query?: string | undefined;
}

/** LIKE is several times faster, but knows the case of ASCII letters only. */
function patternOf(word: string): { operator: string; pattern: string } {
  if (!/(?![a-z])\p{Cased}/iu.test(word))
    return { operator: "LIKE @ ESCAPE '^'", pattern: `%${word.replace(/[%_^]/g, '^$&')}%` };
  const classes = word.replace(
    /[\p{Cased}*?[]/gu,
    (letter) => `[${letter}${letter.toLowerCase()}${letter.toUpperCase()}]`,
  );
  return { operator: 'GLOB @', pattern: `*${classes}*` };
}

function conditionsOf({ places, client, states, query = '' }: SessionFilter) {
  const words = (query.match(/[^\s\p{Cc}]+/gu) ?? []).map(patternOf);
  if (words.length > MAX_QUERY_WORDS) {
    throw new DeckhandError('query_too_long', `The query is over ${MAX_QUERY_WORDS} words.`, 'Use a few key words.');
  }
  const among = (name: string): string => `IN (SELECT value FROM json_each(@${name}))`;
  const conditions = [
    // A client that was opened and never asked anything.
    'EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id)',
    places && `(root ${among('roots')} OR repository ${among('repositories')})`,
    client && 'client = @client',
    states && `state ${among('states')}`,
    ...words.map(({ operator }, index) => {
      const matches = operator.replace('@', `@word${index}`);
      return `(id ${matches} OR EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id AND (
        request ${matches} OR last_words ${matches} OR failure ${matches}
        OR EXISTS (SELECT 1 FROM json_each(plan) WHERE value ->> 'text' ${matches})
        OR EXISTS (SELECT 1 FROM calls WHERE turn_id = turns.id AND arguments ${matches}
          AND EXISTS (SELECT 1 FROM json_tree(arguments) WHERE atom ${matches}))
        OR EXISTS (SELECT 1 FROM claims JOIN file_changes ON file_changes.id = change_id
          WHERE turn_id = turns.id AND weight > 0 AND path ${matches}))))`;
    }),
  ];
  const lists = { ...places, states };
  const values = {
    client,
    ...Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, JSON.stringify(list)])),
    ...Object.fromEntries(words.map(({ pattern }, index) => [`word${index}`, pattern])),
  };
  return { where: `WHERE ${conditions.filter(Boolean).join(' AND ')}`, values };
}

export function summaryOf(session: SessionRow, changes = tracedChanges(session)): SessionSummary {
  const { id, client, title, state, reason, root, started_at, active_at, has_hooks } = session;
  const turn = lastTurn(session);
  const files = [...changedFiles(changes), ...namedFiles(session)].filter(({ doubt }) => !doubt);
  return {
    id,
    client,
    title: title ?? (has_hooks ? 'No request was recorded' : "Work through Deckhand's tools"),
    state,
    reason,
    root,
    branch: turn?.git_branch ?? null,
    started_at,
    active_at,
    turn_count: turn?.number ?? 0,
    file_count: files.length,
  };
}

/** The most recently active first. */
export function listSessions(filter: SessionFilter, limit: number, offset = 0): SessionSummary[] {
  const { where, values } = conditionsOf(filter);
  const page = `${where} ORDER BY active_at DESC, rowid DESC LIMIT @limit OFFSET @offset`;
  return selectSessions(page, { ...values, limit, offset }).map((session) => summaryOf(session));
}

export function pageOfSessions(filter: SessionFilter, limit: number, offset = 0): RowPage<SessionSummary> {
  const rows = listSessions(filter, limit, offset);
  if (rows.length < limit && (rows.length > 0 || offset === 0)) return { total: offset + rows.length, rows };
  const { where, values } = conditionsOf(filter);
  return { total: statement<number>(`SELECT count(*) FROM sessions ${where}`).pluck().get(values) ?? 0, rows };
}

export function turnDetails(session: SessionRow, changes: TracedChange[]): SessionTurn[] {
  const [calls, changesByTurn] = [callsOfSession(session.id), groupBy(changes, ({ turn }) => turn)];
  return turnsOf(session).map(({ id, number, request, started_at, ended_at, last_words, plan, failure, gap }) => ({
    number,
    request,
    started_at,
    ended_at,
    last_words,
    plan: JSON.parse(plan ?? '[]') as PlanStep[],
    failure,
    calls: calls.get(id) ?? [],
    files: [
      ...changedFiles(changesByTurn.get(number) ?? []).map(withoutRuns),
      ...namedFiles(session, { turn: number }),
    ],
    gap,
  }));
}

export function sessionDetail(id: string): SessionDetail {
  const session = requireSession(id);
  const changes = tracedChanges(session);
  return {
    ...summaryOf(session, changes),
    turns: turnDetails(session, changes),
    rewinds: rewindsOf(session),
  };
}
