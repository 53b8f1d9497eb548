import type { Session } from './session';

/** State that each caller has for itself, made on first use and released when its connection ends. */
export function perCaller<State>(
  create: () => State,
  release?: (state: State) => unknown,
): (caller: Pick<Session, 'id' | 'closed'>) => State {
  const states = new Map<string, State>();
  return ({ id, closed }) => {
    const known = states.get(id);
    if (known !== undefined) return known;
    const state = create();
    // A call that outlives its connection must leave nothing behind.
    if (closed.aborted) return state;
    states.set(id, state);
    closed.addEventListener('abort', () => {
      states.delete(id);
      release?.(state);
    });
    return state;
  };
}
