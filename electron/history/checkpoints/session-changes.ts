import { groupBy } from '@shared/groups';
import { statement } from '../calls/database';
import { isSameVersion, type Version } from './version';
import { WEIGHTS } from './watches';

/** One change of one file, which a session made or may have made. */
export interface SessionChange {
  id: number;
  path: string;
  turn: number;
  callId: number | null;
  seenMs: number;
  before: Version;
  after: Version;
  /** The file was ignored or elsewhere before, and is only new to the store. */
  isFound: boolean;
  /** Why it may not be this session's. */
  doubt: string | null;
  /** The latest rewind that took it back, which may have been undone since. */
  rewoundBy: number | null;
}

interface Row {
  id: number;
  path: string;
  seen_ms: number;
  before_hash: string | null;
  before_mode: number | null;
  after_hash: string | null;
  after_mode: number | null;
  is_found: number;
  rewound_by: number | null;
  number: number;
  call_id: number | null;
  weight: number;
  session: string;
  client: string;
}

function doubtOf({ weight, call_id }: Row, rivals: Row[]): string | null {
  if (weight === WEIGHTS.turn) {
    return call_id === null
      ? 'It changed during the turn but outside any tool, so a person or a background process may have done it.'
      : 'It changed during a tool that should not write, or that failed or was cut off, so someone else may have done it.';
  }
  const names = [...new Set(rivals.map(({ session, client }) => `${session} (${client})`))];
  if (names.length === 0) return null;
  return `It cannot be attributed: session ${names.join(' and ')} overlapped with this one, and may have done it.`;
}

/** Oldest first. A change that another session has a better claim to is left out. */
export function changesOf(sessionId: string): SessionChange[] {
  const rows = statement<Row>(
    `SELECT file_changes.*, number, call_id, weight, sessions.id AS session, client
     FROM file_changes JOIN claims ON change_id = file_changes.id
       JOIN turns ON turns.id = turn_id JOIN sessions ON sessions.id = session_id
     WHERE file_changes.id IN (SELECT change_id FROM turns JOIN claims ON turn_id = turns.id WHERE session_id = ?)
     ORDER BY file_changes.id, weight DESC, number DESC, call_id DESC`,
  ).all(sessionId);
  return [...groupBy(rows, ({ id }) => id).values()].flatMap((claims) => {
    const heaviest = claims.filter(({ weight }) => weight === claims[0].weight);
    const own = heaviest.find(({ session }) => session === sessionId);
    if (!own) return [];
    return {
      id: own.id,
      path: own.path,
      turn: own.number,
      callId: own.call_id,
      seenMs: own.seen_ms,
      before: { hash: own.before_hash, mode: own.before_mode },
      after: { hash: own.after_hash, mode: own.after_mode },
      isFound: own.is_found === 1,
      doubt: doubtOf(
        own,
        heaviest.filter(({ session }) => session !== sessionId),
      ),
      rewoundBy: own.rewound_by,
    };
  });
}

export const pathsChangedBy = (sessionId: string): string[] => [
  ...new Set(changesOf(sessionId).map(({ path }) => path)),
];

export interface Run {
  before: Version;
  after: Version;
}

/** Joins the changes of one file wherever nobody else's lies between two. */
export function runsOf(changes: Run[]): Run[] {
  const runs: Run[] = [];
  for (const { before, after } of changes) {
    const last = runs.at(-1);
    if (last && isSameVersion(last.after, before)) last.after = after;
    else runs.push({ before, after });
  }
  return runs.filter(({ before, after }) => !isSameVersion(before, after));
}
