import type { LiveSession } from '@shared/contract/sessions';

/** Those that were in the middle of a turn `before`, and have since come to wait or been interrupted. */
export function newlyStopped(before: LiveSession[], now: LiveSession[]): LiveSession[] {
  return now.filter(({ id, state, isAsking, isStoppedByUser }) => {
    const earlier = before.find((session) => session.id === id);
    if (state === 'working' || isStoppedByUser) return false;
    return earlier?.state === 'working' || (earlier?.isAsking && !isAsking);
  });
}
