import type { BigIntStats } from 'node:fs';
import { posix } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { plural } from '@shared/plural';
import { statement, writing } from '../calls/database';
import { type KnownFile, knownFile, unindexedPaths } from './known-files';
import { inMebibytes, MAX_CHECKOUT_BYTES, MAX_FILE_BYTES, MAX_FILES } from './limits';
import { logChanges, type Look } from './log-changes';
import { inodeIn, type Observed, Observer, stampOf } from './observe';
import { touchedFiles, trackedButIgnored, trackedCount, unignored } from './scan';
import { type Store, WHOLE } from './store';
import { clearWatches } from './watches';

/** Keeps each turn short for the processes that wait to write. */
const BATCH_FILES = 250;
const BATCH_BYTES = 8 * 1024 * 1024;
/** No deadline is long enough for more, so they are not begun. */
const MAX_HURRIED_FILES = 5000;
/** Each costs several git processes. */
const MAX_BORROWED = 100;

export interface SnapshotOptions {
  /** Only these are looked at. */
  paths?: string[] | undefined;
  /** A time at which to give up. What has been stored by then stays. */
  deadline?: number;
  /** What it finds is no session's work. */
  isUnclaimed?: boolean;
}

interface Pending {
  path: string;
  known: KnownFile | undefined;
  stats: BigIntStats | undefined;
}

const keptBytes = ({ stats }: Pending): number => (stats && stats.size <= MAX_FILE_BYTES ? Number(stats.size) : 0);

function refuseTooMuch(pending: Pending[]): void {
  const bytes = pending.reduce((sum, file) => sum + keptBytes(file), 0);
  if (pending.length <= MAX_FILES && bytes <= MAX_CHECKOUT_BYTES) return;
  throw new DeckhandError(
    'checkout_too_large',
    `The folder has over ${plural(MAX_FILES, 'file')} or ${inMebibytes(MAX_CHECKOUT_BYTES)} that no rule ignores.`,
    'Name its data and build folders in .gitignore.',
  );
}

async function allCandidates(store: Store, tracked: number, deadline: number): Promise<Set<string>> {
  const signal = deadline < Infinity ? AbortSignal.timeout(Math.max(0, deadline - Date.now())) : undefined;
  const hasNewTracked = tracked > 0 && tracked !== store.tracked_count;
  const lists = await Promise.all([touchedFiles(store, signal), hasNewTracked ? trackedButIgnored(store) : []]);
  // Where nothing was, git lists what has come unless it is ignored.
  return new Set([...lists.flat(), ...unindexedPaths(store).filter((path) => knownFile(store, path)?.hash)]);
}

async function namedCandidates(store: Store, observer: Observer, paths: string[]): Promise<Set<string>> {
  const unknown = new Set(paths.filter((path) => !knownFile(store, path)?.hash && observer.statsOf(path)));
  const counted = await unignored(store, [...unknown]);
  return new Set(paths.filter((path) => !unknown.has(path) || counted.has(path)));
}

async function lookAt(store: Store, pending: Pending[]): Promise<Pick<Look, 'formerlyIgnored' | 'freedInodes'>> {
  const added = pending.filter(({ known, stats }) => stats && !known?.hash).map(({ path }) => path);
  const mayUncover = pending.some(({ path }) => posix.basename(path) === '.gitignore');
  const isAsked = store.looked_ms !== null && mayUncover && added.length > 0;
  const left = pending.filter(({ known, stats }) => known?.hash && inodeIn(known.stamp) !== String(stats?.ino));
  return {
    formerlyIgnored: isAsked ? await (await import('./formerly-ignored')).formerlyIgnored(store, added) : new Set(),
    freedInodes: new Set(left.map(({ known }) => inodeIn(known?.stamp ?? ''))),
  };
}

/** Stores what has changed since the last look. False if the deadline came first. */
export async function snapshot(store: Store, options: SnapshotOptions = {}): Promise<boolean> {
  const { paths, deadline = Infinity, isUnclaimed = false } = options;
  const [startedMs, observer] = [Date.now(), new Observer(store)];
  const tracked = paths ? undefined : trackedCount(store);
  const isHurried = deadline < Infinity;
  if (isHurried && store.looked_ms === null && store.scope === WHOLE && (tracked ?? 0) > MAX_HURRIED_FILES)
    return false;
  const candidates = await (paths
    ? namedCandidates(store, observer, paths)
    : allCandidates(store, tracked ?? 0, deadline));
  if (isHurried && candidates.size > MAX_HURRIED_FILES) return false;

  const pending = [...candidates]
    .map((path) => ({ path, known: knownFile(store, path), stats: observer.statsOf(path) }))
    .filter(({ known, stats }) => known?.stamp !== stampOf(stats));
  refuseTooMuch(pending);
  // The newest are the likeliest to be uncommitted, and to be changed before a long first look has reached them.
  pending.sort((a, b) => Number((b.stats?.mtimeMs ?? 0n) - (a.stats?.mtimeMs ?? 0n)));
  const look = { store, observer, startedMs, isUnclaimed, ...(await lookAt(store, pending)) };

  let [batch, bytes, borrowed]: [Observed[], number, number] = [[], 0, 0];
  for (const file of pending) {
    if (batch.length === BATCH_FILES || bytes > BATCH_BYTES) {
      writing(() => logChanges(look, batch));
      [batch, bytes] = [[], 0];
      if (Date.now() > deadline) return false;
    }
    const { path, known, stats } = file;
    const observed = observer.observe(path, known?.hash);
    const isOvertaken = store.looked_ms === null && !known && stats && stampOf(observed.stats) !== stampOf(stats);
    if (isOvertaken && (borrowed += 1) <= MAX_BORROWED)
      await (await import('./borrow')).borrowEarlierState(store, path, stats);
    batch.push(observed);
    bytes += keptBytes(file);
  }
  writing(() => {
    if (batch.length > 0) logChanges(look, batch);
    clearWatches(store, startedMs, paths);
    if (paths) return;
    statement(
      'UPDATE stores SET looked_ms = max(ifnull(looked_ms, 0), ?), tracked_count = ?, problem = NULL WHERE id = ?',
    ).run(startedMs, tracked, store.id);
  });
  return true;
}
