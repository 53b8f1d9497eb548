import * as z from 'zod';
import { searchInput } from '@/code-index/search/input';
import { sessionModelAvailability } from '../../host/session-model';
import { defineTool, type Tool } from '../../host/tool';

const load = () => import('./sessions');
const sessionId = z.string().min(1).max(200);
const lastAckSequence = z.int().min(0).describe('Only later events are returned');
const common = { invalidInputCode: 'QA_STREAM_INVALID_INPUT' as const, availability: sessionModelAvailability };

const start = defineTool({
  ...common,
  name: 'qa_stream_start',
  description:
    "Ask a question about the project. The user's model answers from the index with citations, or says that the evidence is too thin.",
  keywords: ['explain', 'how does it work', 'why', 'answer'],
  input: z.object({
    query: searchInput.shape.query,
    sessionId: sessionId.optional().describe('Your own ID; repeating a call with it does not ask twice'),
    topK: z.int().min(1).max(50).default(8),
    types: searchInput.shape.types,
    wait: z.boolean().default(true).describe('Wait up to 50 s for the answer; else follow it with qa_stream_resume'),
  }),
  example: { query: 'How are invoices rounded?' },
  effect: 'record',
  run: async (input, context) => (await load()).start(input, context),
});

const status = defineTool({
  ...common,
  name: 'qa_stream_status',
  description: 'Get the state and events of a question session at once.',
  input: z.object({ sessionId, lastAckSequence: lastAckSequence.default(0) }),
  effect: 'read',
  run: async (input, context) => (await load()).status(input.sessionId, input.lastAckSequence, context),
});

const resume = defineTool({
  ...common,
  name: 'qa_stream_resume',
  description: 'Wait for the next events of a question session, also after a reconnect.',
  input: z.object({ sessionId, lastAckSequence }),
  effect: 'read',
  run: async (input, context) => (await load()).resume(input.sessionId, input.lastAckSequence, context),
});

const cancel = defineTool({
  ...common,
  name: 'qa_stream_cancel',
  description: 'Stop a question session.',
  input: z.object({ sessionId, reason: z.string().max(2000).default('Cancelled by the caller.') }),
  effect: 'record',
  run: async (input, context) => (await load()).cancel(input.sessionId, input.reason, context),
});

export const questionTools: Tool[] = [start, status, resume, cancel];
