import { randomUUID } from 'node:crypto';
import type { QuestionUpdate } from '@shared/answers';
import { DeckhandError, describeError, messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import type { ContentType } from '@/code-index/content-types';
import { sessionEngine } from '../../host/session-engine';
import { sessionModel } from '../../host/session-model';
import type { ToolContext } from '../../host/tool';
import { waitUntil } from '../../host/wait-until';
import { answerQuestion, type Question } from './answer';
import { withQaCode } from './availability';
import { appendEvent, createSession, eventsAfter, type QuestionSession, requireSession } from './question-jobs';

/** Tokens are stored in batches this far apart, and cancellation is noticed as often. */
const TICK_MS = 100;

async function answerInto(key: string, id: string, question: Question): Promise<void> {
  const cancellation = new AbortController();
  let text = '';
  function flush(): void {
    if (text) appendEvent(key, { kind: 'token', data: { text } });
    text = '';
  }
  function onUpdate(update: QuestionUpdate): void {
    if (update.kind === 'token') return void (text += update.data.text);
    flush();
    appendEvent(key, update);
  }
  const tick = setInterval(() => {
    try {
      flush();
      if (requireSession(question.root, id).state !== 'running') cancellation.abort();
    } catch (error) {
      cancellation.abort(error);
    }
  }, TICK_MS);
  try {
    onUpdate({
      kind: 'final',
      data: { result: await answerQuestion({ ...question, signal: cancellation.signal, onUpdate }) },
    });
  } catch (error) {
    onUpdate({ kind: 'error', data: describeError(error) });
  } finally {
    clearInterval(tick);
  }
}

function describeSession(session: QuestionSession, acknowledged: number): object {
  const { id: sessionId, state, lastSequence } = session;
  if (acknowledged > lastSequence) {
    throw new DeckhandError(
      'QA_STREAM_SEQUENCE_MISMATCH',
      `The session's last event is ${lastSequence}, not ${acknowledged}.`,
      `Pass a lastAckSequence from 0 to ${lastSequence}.`,
    );
  }
  const [last] = state === 'running' ? [] : eventsAfter(session, lastSequence - 1);
  const answer = { sessionId, state, lastSequence, events: eventsAfter(session, acknowledged) };
  if (last?.kind === 'error') throw DeckhandError.from({ ...last.data, ...answer });
  return { ...answer, result: last?.kind === 'final' ? last.data.result : undefined };
}

interface Start {
  query: string;
  sessionId?: string | undefined;
  topK: number;
  types?: ContentType[] | undefined;
  wait: boolean;
}

export async function start(
  { sessionId = randomUUID(), topK, types, wait, ...input }: Start,
  context: ToolContext,
): Promise<object> {
  const { root } = await context.workspace();
  const query = maskSecrets(input.query).text;
  const model = await sessionModel(root, context.session).catch(withQaCode);
  const created = createSession(root, sessionId, query);
  if (created) {
    void answerInto(created.key, sessionId, {
      root,
      engine: sessionEngine(context.session, root),
      query,
      model,
      limit: topK,
      types,
    })
      .finally(created.release)
      .catch((error: unknown) => console.error(`An answer could not be stored: ${messageOf(error)}`));
  } else if (requireSession(root, sessionId).query !== query) {
    throw new DeckhandError(
      'QA_STREAM_INVALID_INPUT',
      `The session ${sessionId} belongs to another question.`,
      'Leave sessionId out, or pass a new one.',
    );
  }

  let reported = 0;
  function readAndReport(): QuestionSession {
    const session = requireSession(root, sessionId);
    for (const event of eventsAfter(session, reported)) context.progress(event.sequence, JSON.stringify(event));
    reported = session.lastSequence;
    return session;
  }
  try {
    return describeSession(
      await waitUntil(readAndReport, ({ state }) => !wait || state !== 'running', context.signal),
      0,
    );
  } finally {
    if (created && context.signal.aborted)
      appendEvent(created.key, { kind: 'cancelled', data: { reason: 'The call was cancelled.' } });
  }
}

export async function status(sessionId: string, acknowledged: number, context: ToolContext): Promise<object> {
  return describeSession(requireSession((await context.workspace()).root, sessionId), acknowledged);
}

export async function resume(sessionId: string, acknowledged: number, context: ToolContext): Promise<object> {
  const { root } = await context.workspace();
  const hasNews = ({ state, lastSequence }: QuestionSession): boolean =>
    state !== 'running' || lastSequence !== acknowledged;
  return describeSession(await waitUntil(() => requireSession(root, sessionId), hasNews, context.signal), acknowledged);
}

export async function cancel(sessionId: string, reason: string, context: ToolContext): Promise<object> {
  const { root } = await context.workspace();
  appendEvent(requireSession(root, sessionId).key, { kind: 'cancelled', data: { reason: maskSecrets(reason).text } });
  const { state, lastSequence, updatedAt } = requireSession(root, sessionId);
  return { sessionId, state, lastSequence, cancelledAt: state === 'cancelled' ? updatedAt : undefined };
}
