import type { ServerName } from '@shared/server-names';
import { coderPart } from './coder/part';
import { docsPart, questionsPart, routedQuestionsPart } from './docs/part';
import type { ServerDefinition } from './host/server-definition';
import { memoryPart } from './memory/tools/part';

export type ServerId = 'deckhand' | ServerName;

// Launching one server by name in a folder is the user's grant for that folder. The combined server is
// launched by clients in every project they open, so there an unknown folder is read-only.
export const SERVERS: Record<ServerId, ServerDefinition> = {
  deckhand: { name: 'deckhand', parts: [memoryPart, docsPart, coderPart, routedQuestionsPart], unaddedAccess: 'read' },
  docs: {
    name: 'handover',
    parts: [docsPart, questionsPart],
    unaddedAccess: 'full',
    rootIsWorkingFolder: true,
    tokenOptional: true,
  },
  coder: { name: 'handy-coder-mcp', parts: [coderPart], unaddedAccess: 'full', rootIsWorkingFolder: true },
  memory: { name: 'handoff', parts: [memoryPart], unaddedAccess: 'read' },
};

/** The combined server with only some of its parts. */
export function combinedServer(names: ServerName[]): ServerDefinition {
  const chosen = names.flatMap((name) => SERVERS[name].parts);
  // With no router, the question tools are published as the docs server alone has them.
  const questions = names.includes('coder') ? routedQuestionsPart : questionsPart;
  const parts = SERVERS.deckhand.parts.filter((part) => chosen.includes(part));
  return { ...SERVERS.deckhand, parts: names.includes('docs') ? [...parts, questions] : parts };
}
