import { statement } from '../calls/database';
import { claimsOfFormatted } from './formatting';
import { knownFile, rememberFile } from './known-files';
import { CLOCK_TICK_MS, type Observed, type Observer } from './observe';
import type { Store } from './store';
import { isSameVersion, NOTHING } from './version';
import { claimer, WEIGHTS } from './watches';

/** One look at the files. */
export interface Look {
  /** As it was when the look began. */
  store: Store;
  observer: Observer;
  startedMs: number;
  /** Of the files that are new to the store, those that were hidden by a rule until now. */
  formerlyIgnored: Set<string>;
  /** Those of the known files that have gone. A new file with one of them was moved. */
  freedInodes: Set<string | undefined>;
  /** What it finds is no session's work. */
  isUnclaimed: boolean;
}

/** Whether a file that is new to the store was ignored or elsewhere before. Then this may be its only copy. */
function wasFound({ store, formerlyIgnored, freedInodes }: Look, { path, stats }: Observed): boolean {
  if (formerlyIgnored.has(path)) return true;
  if (!stats || freedInodes.has(String(stats.ino))) return false;
  const bornMs = Number(stats.birthtimeMs || stats.ctimeMs);
  return bornMs < (store.looked_ms ?? 0) - CLOCK_TICK_MS;
}

/** A file in a folder that was moved keeps its old time. */
function writtenAt({ store }: Look, { stats }: Observed): number | undefined {
  const changedMs = Number(stats?.ctimeMs ?? -Infinity);
  return changedMs >= (store.looked_ms ?? 0) - CLOCK_TICK_MS && changedMs <= Date.now() ? changedMs : undefined;
}

/** Stores the new states, and each change that some session may have made. Call it as the only writer. */
export function logChanges(look: Look, batch: Observed[]): void {
  const { store, observer, startedMs, isUnclaimed } = look;
  const claimsOn = claimer(store, startedMs);
  let written = 0;
  for (const read of batch) {
    const known = knownFile(store, read.path);
    const now = observer.confirm(read, known?.hash);
    const [{ path }, before] = [now, known ?? NOTHING];
    rememberFile(store, now);
    if (now.hash && now.hash !== before.hash) written += 1;
    const isFirstSight = !known && store.looked_ms === null;
    if (isUnclaimed || isFirstSight || isSameVersion(before, now)) continue;

    const writtenMs = writtenAt(look, now);
    const claims = claimsOn(path, writtenMs === undefined ? { hintMs: observer.folderChangedAt(path) } : { writtenMs });
    if (claims.every(({ weight }) => weight === WEIGHTS.turn)) {
      claims.push(...claimsOfFormatted(store, path, before, now, writtenMs));
    }
    if (claims.length === 0) continue;
    const isFound = Number(!before.hash && wasFound(look, now));
    const { lastInsertRowid } = statement(
      `INSERT INTO file_changes (store_id, path, seen_ms, written_ms, before_hash, before_mode, after_hash, after_mode,
         is_found) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ).run(store.id, path, Date.now(), writtenMs, before.hash, before.mode, now.hash, now.mode, isFound);
    for (const { turn_id, call_id, weight } of claims) {
      const insert = statement('INSERT INTO claims (change_id, turn_id, call_id, weight) VALUES (?, ?, ?, ?)');
      insert.run(lastInsertRowid, turn_id, call_id, weight);
    }
  }
  statement('UPDATE stores SET unpacked = unpacked + ? WHERE id = ?').run(written, store.id);
}
