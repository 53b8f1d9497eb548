import { DeckhandError } from '@shared/errors';
import type { SessionState } from '@shared/sessions';
import { statement } from '../calls/database';

export interface SessionRow {
  id: string;
  client: string;
  conversation: string;
  /** The top of its checkout, or its plain folder. */
  root: string;
  /** The stamp of its repository, which all worktrees share. */
  repository: string | null;
  /** If not, it is one connection to Deckhand, and has only its calls. */
  has_hooks: number;
  title: string | null;
  state: SessionState;
  reason: string | null;
  started_at: string;
  active_at: string;
  /** When another agent was first given its account, since it was last active. */
  told_at: string | null;
  /** The client's, as `lineage.ts` names it. */
  process: string | null;
  /** A `Transcript`, in JSON. */
  transcript: string | null;
  /** As it was last read. Null before that, and once nothing more of an ended turn is to come. */
  transcript_size: number | null;
  /** Of the settings file that `scope` was worked out from. */
  settings_stamp: string;
  /** That of its store. Null where no checkpoints are taken. */
  scope: string | null;
}

export interface TurnRow {
  id: number;
  session_id: string;
  number: number;
  request: string | null;
  started_at: string;
  ended_at: string | null;
  last_words: string | null;
  /** JSON. */
  plan: string | null;
  failure: string | null;
  gap: string | null;
  git_branch: string | null;
  git_commit: string | null;
  transcript_offset: number;
}

export const now = (): string => new Date().toISOString();

/** `clause` follows `FROM sessions`. */
export const selectSessions = (clause: string, ...values: unknown[]): SessionRow[] =>
  statement<SessionRow>(`SELECT sessions.* FROM sessions ${clause}`).all(...values);

export const turnsOf = ({ id }: SessionRow): TurnRow[] =>
  statement<TurnRow>('SELECT * FROM turns WHERE session_id = ? ORDER BY number').all(id);

export const lastTurn = ({ id }: SessionRow): TurnRow | undefined =>
  statement<TurnRow>('SELECT * FROM turns WHERE session_id = ? ORDER BY number DESC LIMIT 1').get(id);

/** Changes the stored row and `row` itself. A value that is undefined is left as it is. */
function update<Row extends SessionRow | TurnRow>(table: string, row: Row, changes: Changes<Row>): void {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const assignments = Object.keys(given).map((column) => `${column} = @${column}`);
  if (assignments.length > 0)
    statement(`UPDATE ${table} SET ${assignments.join()} WHERE id = @id`).run({ ...given, id: row.id });
  Object.assign(row, given);
}

type Changes<Row> = { [Column in keyof Row]?: Row[Column] | undefined };

export const updateSession = (session: SessionRow, changes: Changes<SessionRow>): void =>
  update('sessions', session, changes);

export const updateTurn = (turn: TurnRow, changes: Changes<TurnRow>): void => update('turns', turn, changes);

/** By its id, by the start of that, or by the id that its client knows it by. */
export function requireSession(id: string): SessionRow {
  const matches = selectSessions('WHERE id BETWEEN @id AND @id || char(127) OR conversation = @id LIMIT 5', { id });
  const [session] = matches;
  if (session && id && matches.length === 1) return session;
  throw new DeckhandError(
    'unknown_session',
    session && id
      ? `${id} could be any of ${matches.map((each) => each.id).join(', ')}.`
      : `There is no session ${id}, or it is no longer kept.`,
    '`deckhand sessions list` shows the ids.',
  );
}

/** Throws unless the session has a turn of this number. */
export function requireTurn(session: SessionRow, number: number | undefined): void {
  const count = lastTurn(session)?.number ?? 0;
  if (number === undefined || (Number.isInteger(number) && number >= 1 && number <= count)) return;
  throw new DeckhandError('unknown_turn', `Session ${session.id} has no such turn.`, `Choose one from 1 to ${count}.`);
}
