import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 4;

let resumedAt = 0;

/** For each step of long work: every few milliseconds it lets the process answer its other callers. */
export async function giveWay(): Promise<void> {
  if (performance.now() - resumedAt < SLICE_MS) return;
  await nextTurn();
  resumedAt = performance.now();
}
