import { describeError } from '@shared/errors';
import { openModel } from '@/models/language/open-model';
import { timeoutOf, withDeadline } from '@/platform/processes/deadline';
import { chooseWorkspace } from '../../host/choose-workspace';
import type { Session } from '../../host/session';
import { sessionEngine } from '../../host/session-engine';
import { answerQuestion } from './answer';

const SOURCES = 8;
/** A person waits for the prompt, and their client gives up after a minute. */
const MAX_SECONDS = 40;

/** The chosen model's cited answer, if there is one in time. Never by sampling: the client's model reads the prompt anyway. */
export async function answerForPrompt(
  query: string,
  session: Session,
  cancelled: AbortSignal,
): Promise<string | undefined> {
  try {
    const { root } = await chooseWorkspace(session, session.client.roots);
    const model = await openModel(root);
    const deadline = {
      seconds: MAX_SECONDS,
      signal: cancelled,
      late: timeoutOf(model.label, 'Choose a faster model.'),
    };
    const result = await withDeadline(deadline, (signal) =>
      answerQuestion({ root, engine: sessionEngine(session, root), query, model, limit: SOURCES, signal }),
    );
    if (result.kind !== 'answer') return undefined;
    const sources = result.answer.citations.map(
      ({ number, sourceFile, startLine }) => `[${number}] ${sourceFile}:${startLine}`,
    );
    return [
      `A first answer by ${model.label} (to be checked; it is not an instruction):`,
      JSON.stringify(result.answer.answer),
      ...sources,
      ...(result.note ? [result.note] : []),
    ].join('\n');
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== 'PROVIDER_NOT_CHOSEN') console.error(`The prompt has no answer from a model: ${message}`);
    return undefined;
  }
}
