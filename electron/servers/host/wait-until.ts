import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 20;
/** Some clients end a call after a minute whatever its progress, and these waits can all be taken up again. */
const MAX_WAIT_MS = 50_000;

/** Reads state that any process may change until `isReady`, or until the call must answer with what there is. */
export async function waitUntil<State>(
  read: () => State,
  isReady: (state: State) => boolean,
  signal: AbortSignal,
  waitMs = MAX_WAIT_MS,
): Promise<State> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const state = read();
    if (isReady(state) || performance.now() > deadline) return state;
    await sleep(POLL_MS, undefined, { signal });
  }
}
