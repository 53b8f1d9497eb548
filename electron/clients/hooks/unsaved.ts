import { lastChangeOfTurn } from '@/history/sessions/last-change';
import { identify, type Place } from '@/servers/memory/checkout';
import { isHandedOffSince, isTreeHandedOff } from '@/servers/memory/store';
import { fingerprintOf } from '@/servers/memory/working-tree';
import { Conversation } from './conversation';
import type { HookCall } from './hook-call';
import { inspect, placesOf } from './places';

async function hasTreeChanged(place: Place, call: HookCall): Promise<boolean> {
  const { tree, project } = await inspect(place);
  if (!tree || project?.paused) return false;
  const conversation = new Conversation(call.conversation, place.root);
  const fingerprint = fingerprintOf(tree);
  // Without an earlier state there is no telling whether this conversation changed anything.
  const hasChanged = conversation.settle(fingerprint) && conversation.isKnown;
  return hasChanged && !(project && isTreeHandedOff(project.id, fingerprint));
}

/** The checkpoints have just looked at every file, which spares git a second look. */
async function needsSave(place: Place, call: HookCall): Promise<boolean> {
  const changedMs = lastChangeOfTurn(call.conversation, place.root);
  if (changedMs === undefined) return hasTreeChanged(place, call);
  if (changedMs === null) return false;
  const { project } = await identify(place);
  return !project || !(project.paused || isHandedOffSince(project.id, place.root, changedMs));
}

/** The conversation's checkouts whose files have changed since it began, and since the last handoff. */
export async function unsavedRoots(call: HookCall): Promise<string[]> {
  const places = placesOf(call).filter(({ repository }) => repository);
  const needs = await Promise.all(places.map((place) => needsSave(place, call)));
  return places.filter((_, index) => needs[index]).map(({ root }) => root);
}
