import { statement } from '../calls/database';
import { objectsOf, type Store } from './store';
import type { Version } from './version';
import { type Claim, WEIGHTS } from './watches';

const FOLLOWS_WITHIN_MS = 60_000;

const substanceOf = (bytes: Buffer | undefined): string | undefined =>
  bytes?.toString('latin1').replace(/[\s'",;()]/g, '');

/**
 * A formatter that a hook or an editor runs after an edit does so between two tools. Its change goes with that edit,
 * if it comes soon and leaves all but the layout alone.
 */
export function claimsOfFormatted(store: Store, path: string, before: Version, after: Version, writtenMs = 0): Claim[] {
  if (!before.hash || !after.hash || before.mode !== after.mode) return [];
  const claims = statement<Claim>(
    `SELECT turn_id, call_id, weight FROM claims JOIN file_changes ON id = change_id
     WHERE id = (SELECT max(id) FROM file_changes WHERE store_id = ? AND path = ?) AND rewound_by IS NULL
       AND after_hash = ? AND abs(seen_ms - ?) < ${FOLLOWS_WITHIN_MS} AND weight > ${WEIGHTS.turn}`,
  ).all(store.id, path, before.hash, writtenMs);
  if (claims.length === 0) return [];
  const [old, now] = [before.hash, after.hash].map((hash) => substanceOf(objectsOf(store).read(hash)));
  return old !== undefined && old === now ? claims : [];
}
