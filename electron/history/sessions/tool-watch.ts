import { messageOf } from '@shared/errors';
import { isInside, relativePosix } from '@/platform/files/paths';
import { checkpoint } from '../checkpoints/checkpoint';
import { isInScope } from '../checkpoints/scan';
import { allStores, openStore, type Store } from '../checkpoints/store';
import { endWatch, pathsOf, startWatch, type Watch, watchesOf } from '../checkpoints/watches';
import { type SessionRow, type TurnRow, updateTurn } from './rows';

const NOT_ADDED =
  'This folder is not an added workspace, so it has no checkpoints, and only the files that edit tools named are listed.';

export function noteGap(turn: TurnRow, gap: string | undefined): void {
  if (!turn.gap) updateTurn(turn, { gap });
}

/** Undefined, with the reason noted on the turn, where no checkpoints can be taken. */
export async function storeFor({ root, scope }: SessionRow, turn: TurnRow): Promise<Store | undefined> {
  try {
    return scope ? await openStore(root, scope) : void noteGap(turn, NOT_ADDED);
  } catch (error) {
    return void noteGap(turn, `No checkpoints were taken: ${messageOf(error)}`);
  }
}

/** Those of the real `locations` that the store covers, from its root. */
export function pathsIn(store: Store, locations: string[]): string[] {
  const inside = locations.filter((location) => location !== store.root && isInside(store.root, location));
  return inside.map((location) => relativePosix(store.root, location)).filter((path) => isInScope(store, path));
}

/** Takes a checkpoint, after which changes to `locations`, or to any file, count as this call's. */
export async function watchCall(
  session: SessionRow,
  turn: TurnRow,
  callId: number,
  locations?: string[],
): Promise<void> {
  const store = await storeFor(session, turn);
  const paths = store && locations && pathsIn(store, locations);
  if (!store || paths?.length === 0) return;
  const gap = await checkpoint(store.root, paths);
  noteGap(turn, gap);
  startWatch(store, { turnId: turn.id, callId, paths, isExact: !gap });
}

/** Ends the watches that `matches`, in whichever stores they are, and takes the checkpoints that settle them. */
export async function settleWatches(matches: (watch: Watch) => boolean, durationMs?: number): Promise<Watch[]> {
  const settled: Watch[] = [];
  for (const store of allStores()) {
    const watches = watchesOf(store).filter((watch) => watch.ended_ms === null && matches(watch));
    if (watches.length === 0) continue;
    for (const watch of watches) endWatch(watch, durationMs);
    const named = watches.map(pathsOf);
    await checkpoint(store.root, named.every((paths) => paths !== undefined) ? named.flat() : undefined);
    settled.push(...watches);
  }
  return settled;
}
