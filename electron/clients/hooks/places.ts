import { DeckhandError } from '@shared/errors';
import { identify, locate, type Place } from '@/servers/memory/checkout';
import { readWorkingTree } from '@/servers/memory/working-tree';
import type { HookCall } from './hook-call';
import { logProblem } from './log';

/** A conversation in the home folder, say, has no project; that is no fault. */
export function placesOf({ folders }: Pick<HookCall, 'folders'>): Place[] {
  return folders.flatMap((folder) => {
    try {
      return locate(folder);
    } catch (error) {
      if (error instanceof DeckhandError) return [];
      throw error;
    }
  });
}

export const identifyAll = (call: Pick<HookCall, 'folders'>) =>
  Promise.all(placesOf(call).map((place) => identify(place)));

export async function inspect(place: Place) {
  // A tree too large for git to list in time costs the reminder, not the handoff.
  const reading = place.repository && readWorkingTree(place.root).catch(logProblem);
  const [tree, { project }] = await Promise.all([reading, identify(place)]);
  return { tree, project };
}
