import type { Transcript, TurnDetails } from '../events';

/** What the transcript says from byte `offset` on, which is where it ended when the turn began. Never throws. */
export function readTurn(_transcript: Transcript, _offset: number): TurnDetails {
  return { commands: [] };
}
