import { statement } from '../calls/database';
import type { Store } from './store';

/**
 * A watch is a stretch of time in which a session may be changing files, and it claims the changes of that time.
 * Of several claims the heaviest counts, and only one with weight is proof.
 */
export const WEIGHTS = { turn: 0, command: 1, edit: 2 } as const;

/** Between a tool's end and its hook, and between two clocks. */
const SLACK_MS = 1000;
/** A look that begins later than this after a watch has ended may see other people's work too. */
const PROMPT_LOOK_MS = 5000;

export interface Watch {
  id: number;
  turn_id: number;
  call_id: number | null;
  weight: number;
  /** A JSON list, if it can change no other files. */
  paths: string | null;
  /** Whether all files were looked at as it began. */
  is_exact: number;
  started_ms: number;
  ended_ms: number | null;
}

export type Claim = Pick<Watch, 'turn_id' | 'call_id' | 'weight'>;

export function startWatch(
  store: Store,
  about: { turnId: number; callId?: number; paths?: string[] | undefined; isExact: boolean; since?: number },
): void {
  const { turnId, callId, paths, isExact, since = Date.now() } = about;
  const weight = callId === undefined ? WEIGHTS.turn : paths ? WEIGHTS.edit : WEIGHTS.command;
  statement(
    `INSERT INTO watches (store_id, turn_id, call_id, weight, paths, is_exact, started_ms) VALUES (?, ?, ?, ?, ?, ?, ?)`,
  ).run(store.id, turnId, callId, weight, paths && JSON.stringify(paths), Number(isExact), since);
}

export const watchesOf = (store: Store): Watch[] =>
  statement<Watch>('SELECT * FROM watches WHERE store_id = ?').all(store.id);

export const pathsOf = ({ paths }: Watch): string[] | undefined =>
  paths ? (JSON.parse(paths) as string[]) : undefined;

/** It goes on claiming until a look has covered its end. What was written while its call waited is not the call's. */
export function endWatch({ id }: Watch, durationMs?: number): void {
  const now = Date.now();
  const update = 'UPDATE watches SET ended_ms = ?, started_ms = max(started_ms, ?) WHERE id = ? AND ended_ms IS NULL';
  statement(update).run(now, durationMs === undefined ? 0 : now - durationMs, id);
}

/** Deletes the watches that a look at `paths`, or at all files, has settled. */
export function clearWatches(store: Store, lookedMs: number, paths: string[] | undefined): void {
  const covered = paths && new Set(paths);
  for (const watch of watchesOf(store)) {
    const isCovered = !covered || pathsOf(watch)?.every((path) => covered.has(path));
    if (isCovered && (watch.ended_ms ?? Infinity) <= lookedMs)
      statement('DELETE FROM watches WHERE id = ?').run(watch.id);
  }
}

/** When a file changed. For one that was deleted or moved, only its folder's time hints at that. */
export type ChangeTime = { writtenMs: number } | { hintMs: number };

function weightAt(
  { weight, is_exact, started_ms, ended_ms }: Watch,
  time: ChangeTime,
  lookedMs: number,
): number | undefined {
  const end = ended_ms ?? Infinity;
  const isWithin = (ms: number): boolean => ms > started_ms - SLACK_MS && ms < end + SLACK_MS;
  if ('writtenMs' in time) return isWithin(time.writtenMs) ? weight : undefined;
  return (is_exact && lookedMs < end + PROMPT_LOOK_MS) || isWithin(time.hintMs) ? weight : WEIGHTS.turn;
}

/** Gives the claims on a change. A turn makes one only if none of its calls does. */
export function claimer(store: Store, lookedMs: number): (path: string, time: ChangeTime) => Claim[] {
  const watches = watchesOf(store).map((watch) => ({ ...watch, named: watch.paths && new Set(pathsOf(watch)) }));
  return (path, time) => {
    const claims = watches.flatMap((watch): Claim[] => {
      const weight = watch.named && !watch.named.has(path) ? undefined : weightAt(watch, time, lookedMs);
      return weight === undefined ? [] : [{ turn_id: watch.turn_id, call_id: watch.call_id, weight }];
    });
    const hasCall = (turnId: number): boolean =>
      claims.some((each) => each.turn_id === turnId && each.call_id !== null);
    return claims.filter(({ turn_id, call_id }) => call_id !== null || !hasCall(turn_id));
  };
}

interface Claimed {
  path: string;
  written_ms: number | null;
  after_hash: string | null;
}

/** Takes the weight from a call's claims, except from those that `keeps`. */
export function doubtClaims({ turn_id, call_id }: Watch, keeps: (change: Claimed) => boolean = () => false): void {
  const claims = statement<Claimed & { rowid: number }>(
    `SELECT claims.rowid AS rowid, path, written_ms, after_hash FROM claims JOIN file_changes ON id = change_id
     WHERE turn_id = ? AND call_id = ?`,
  ).all(turn_id, call_id);
  const doubted = claims.filter((claim) => !keeps(claim)).map(({ rowid }) => rowid);
  if (doubted.length === 0) return;
  statement(`UPDATE claims SET weight = ${WEIGHTS.turn} WHERE rowid IN (SELECT value FROM json_each(?))`).run(
    JSON.stringify(doubted),
  );
}
