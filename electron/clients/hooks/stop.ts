import type { Place } from '@/servers/memory/checkout';
import { isTreeHandedOff } from '@/servers/memory/store';
import { fingerprintOf } from '@/servers/memory/working-tree';
import { Conversation, forgetOldConversations } from './conversation';
import type { HookCall } from './hook-call';
import { inspect, placesOf } from './places';

async function needsSave(place: Place, call: HookCall): Promise<boolean> {
  const { tree, project } = await inspect(place);
  if (!tree || project?.paused) return false;
  const conversation = new Conversation(call.conversation, place.root);
  const fingerprint = fingerprintOf(tree);
  // Without an earlier state there is no telling whether this conversation changed anything.
  const hasChanged = conversation.settle(fingerprint) && conversation.isKnown;
  if (hasChanged) forgetOldConversations();
  return hasChanged && !(project && isTreeHandedOff(project.id, fingerprint));
}

export async function stop(call: HookCall): Promise<string | undefined> {
  const places = placesOf(call).filter(({ repository }) => repository);
  const needs = await Promise.all(places.map((place) => needsSave(place, call)));
  const roots = places.filter((_, index) => needs[index]).map(({ root }) => JSON.stringify(root));
  if (roots.length === 0) return undefined;
  return (
    `The project's files changed since the last handoff. Call memory_save with project_path ${roots.join(' and with ')}, ` +
    'a summary of where the work stands and the next actions, then finish. If nothing is worth handing over, just finish.'
  );
}
