import { NO_HEAD, readHead } from '@/platform/git/head';
import { brief } from '@/servers/memory/briefing';
import type { Place } from '@/servers/memory/checkout';
import { briefingText } from '@/servers/memory/handoff-text';
import { accountsText } from '@/servers/memory/recorded/account-text';
import { accountsFor } from '@/servers/memory/recorded/handover';
import { fingerprintOf } from '@/servers/memory/working-tree';
import { CONTINUED_VARIABLE } from '../common/launch';
import { Conversation } from './conversation';
import type { HookCall } from './hook-call';
import { logProblem } from './log';
import { inspect, placesOf } from './places';

/** Claude Code moves anything over 10,000 characters out of the conversation, into a file. */
const MAX_CONTEXT_LENGTH = 9000;
const ACCOUNTS_SHARE = 0.55;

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
  const [briefing, all] = await Promise.all([
    project && brief(project.id, place.root, head, async () => tree),
    accountsFor(place.root, project?.id, ({ conversation }) => conversation === call.conversation),
  ]);
  const accounts = all.filter(({ session_id }) => session_id !== process.env[CONTINUED_VARIABLE]);
  const closing =
    `At milestones and before you stop, call memory_save with project_path ${JSON.stringify(place.root)} ` +
    `and based_on ${briefing?.based_on ?? 0}.`;
  const opening = briefing
    ? "From Deckhand's shared memory of this project."
    : "Deckhand's shared memory has no handoff for this project yet.";
  if (!briefing && accounts.length === 0) return `${opening} ${closing}`;
  const room = maxLength - opening.length - closing.length - 7;
  const recorded = accounts.length > 0 ? accountsText(accounts, Math.floor(room * ACCOUNTS_SHARE)) : '';
  const handoff = briefing ? ` ${briefingText(briefing, room - recorded.length)}` : '';
  return [opening + handoff, recorded, closing].filter(Boolean).join('\n\n');
}

export async function sessionStart(call: HookCall): Promise<string> {
  const places = placesOf(call);
  const texts = await Promise.all(places.map((place) => startIn(place, call, MAX_CONTEXT_LENGTH / places.length)));
  return texts.filter(Boolean).join('\n\n');
}
