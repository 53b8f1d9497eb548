import { DeckhandError } from '@shared/errors';
import { brief } from '@/servers/memory/briefing';
import { identify, locate, type Place } from '@/servers/memory/checkout';
import { NO_HEAD, readHead } from '@/servers/memory/git-state';
import { briefingText } from '@/servers/memory/handoff-text';
import { isTreeHandedOff } from '@/servers/memory/store';
import { fingerprintOf, readWorkingTree } from '@/servers/memory/working-tree';
import { Conversation, forgetOldConversations } from './conversation';
import type { HookCall } from './hook-call';
import { logProblem } from './log';

/** Claude Code moves anything over 10,000 characters out of the conversation, into a file. */
const MAX_CONTEXT_LENGTH = 9000;

/** A conversation in the home folder, say, has no project; that is no fault. */
function placesOf({ folders }: HookCall): Place[] {
  return folders.flatMap((folder) => {
    try {
      return locate(folder);
    } catch (error) {
      if (error instanceof DeckhandError) return [];
      throw error;
    }
  });
}

async function inspect(place: Place) {
  // A tree too large for git to list in time costs the reminder, not the handoff.
  const reading = place.repository && readWorkingTree(place.root).catch(logProblem);
  const [tree, { project }] = await Promise.all([reading, identify(place)]);
  return { tree, project };
}

async function startIn(place: Place, call: HookCall, maxLength: number): Promise<string | undefined> {
  const { tree, project } = await inspect(place);
  if (project?.paused) return undefined;
  try {
    const conversation = new Conversation(call.conversation, place.root);
    if (!conversation.isBriefedBy(call.client)) return undefined;
    if (tree && !(call.isResumed && conversation.isKnown)) conversation.settle(fingerprintOf(tree));
  } catch (error) {
    logProblem(error);
  }
  const head = tree ?? (place.repository ? await readHead(place.root).catch(() => NO_HEAD) : NO_HEAD);
  const briefing = project && (await brief(project.id, place.root, head, async () => tree));
  const closing =
    `At milestones and before you stop, call memory_save with project_path ${JSON.stringify(place.root)} ` +
    `and based_on ${briefing?.based_on ?? 0}.`;
  if (!briefing) return `Deckhand's shared memory has no handoff for this project yet. ${closing}`;
  const opening = "From Deckhand's shared memory of this project.";
  return `${opening} ${briefingText(briefing, maxLength - opening.length - closing.length - 5)}\n\n${closing}`;
}

export async function sessionStart(call: HookCall): Promise<string> {
  const places = placesOf(call);
  const texts = await Promise.all(places.map((place) => startIn(place, call, MAX_CONTEXT_LENGTH / places.length)));
  return texts.filter(Boolean).join('\n\n');
}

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
  if (call.mustNotAsk) return undefined;
  const places = placesOf(call).filter(({ repository }) => repository);
  const needs = await Promise.all(places.map((place) => needsSave(place, call)));
  const roots = places.filter((_, index) => needs[index]).map(({ root }) => JSON.stringify(root));
  if (roots.length === 0) return undefined;
  return (
    `The project's files changed since the last handoff. Call memory_save with project_path ${roots.join(' and with ')}, ` +
    'a summary of where the work stands and the next actions, then finish. If nothing is worth handing over, just finish.'
  );
}
