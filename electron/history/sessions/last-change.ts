import { statement } from '../calls/database';
import { WHOLE } from '../checkpoints/store';
import { lastTurn, selectSessions } from './rows';

const JUST_NOW_MS = 10_000;

/**
 * When a file last changed in the turn that a conversation has just ended at `root`, or null if none did.
 * Undefined unless checkpoints cover all of that turn.
 */
export function lastChangeOfTurn(conversation: string, root: string): number | null | undefined {
  const [session] = selectSessions('WHERE conversation = ? AND root = ? AND scope = ?', conversation, root, WHOLE);
  const turn = session && lastTurn(session);
  if (!turn?.request || turn.gap || !(Date.parse(turn.ended_at ?? '') > Date.now() - JUST_NOW_MS)) return undefined;
  const isSettled = !statement('SELECT 1 FROM watches WHERE turn_id = ?').get(turn.id);
  const query =
    'SELECT max(ifnull(written_ms, seen_ms)) FROM claims JOIN file_changes ON id = change_id WHERE turn_id = ?';
  return isSettled ? statement<number | null>(query).pluck().get(turn.id) : undefined;
}
