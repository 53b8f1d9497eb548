import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Approval } from '@shared/access';
import { DeckhandError } from '@shared/errors';
import { withDeadline } from '@/platform/processes/deadline';
import { holdMarker } from '@/platform/storage/process-lock';
import { sql } from '@/platform/storage/sqlite';
import { type Action, approvalsDatabase, eraseRequests, withVisibleControls } from './approvals/database';
import { type Answer, isInboxOpen } from './approvals/inbox';
import { addRule, hasRule } from './approvals/rules';
import type { Session } from './session';

interface Question extends Action {
  /** The call changes nothing, but shows secrets. That is asked at every level below `full`. */
  reveals?: boolean;
  /** No access level ends this question. */
  isAlwaysAsked?: boolean | undefined;
}

export interface Asking {
  session: Session;
  /** Aborts when the call is cancelled. */
  signal: AbortSignal;
  /** Aborts when the call's answer can no longer be delivered. */
  gone?: AbortSignal;
  /** Told where the question is shown, and undefined once it is no longer open. */
  onWait(place: 'panel' | 'client' | undefined): void;
}

/** Long enough for a person to come back to their desk. Progress keeps the client waiting. */
const WAIT_MS = 600_000;
const POLL_MS = 50;
const MAX_DETAIL_LENGTH = 100_000;

const LABELS: Record<Answer, string> = {
  deny: 'Deny',
  once: 'Allow once',
  always: 'Always allow exactly this in this workspace',
};

/** Undefined if the last panel closes without answering. */
async function askPanel(question: Question, { session, signal }: Asking): Promise<Answer | undefined> {
  const { root, tool, detail, reveals } = question;
  const database = approvalsDatabase();
  const { marker, release } = holdMarker();
  try {
    const [at, expiresAt] = [0, WAIT_MS].map((delay) => new Date(Date.now() + delay).toISOString());
    const client = withVisibleControls(session.client.name());
    sql(
      database,
      `INSERT INTO requests (marker, at, expires_at, client, caller, root, tool, detail, reveals)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ).run(marker, at, expiresAt, client, session.id, root, tool, detail, reveals ? 1 : 0);
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const open = isInboxOpen();
      const answer = sql<Answer | null>(database, 'SELECT answer FROM requests WHERE marker = ?').pluck().get(marker);
      if (answer || !open) return answer ?? undefined;
    }
  } finally {
    release();
    eraseRequests(marker);
  }
}

async function ask(question: Question, asking: Asking) {
  const shown = { ...question, detail: withVisibleControls(question.detail) };
  if (isInboxOpen()) {
    asking.signal.throwIfAborted();
    asking.onWait('panel');
    const answer = await askPanel(shown, asking);
    if (answer) return { by: 'panel', answer } as const;
  }
  asking.onWait('client');
  const purpose = shown.reveals ? ' to show secrets to the agent' : '';
  const text = `Allow ${shown.tool}${purpose} in ${shown.root}?\n\n${shown.detail}`;
  return { by: 'client', answer: await asking.session.client.choose(text, LABELS, asking.signal) } as const;
}

/** A question is withdrawn when its caller leaves, and a yes that crosses with the leaving does not count. */
async function askWhileWanted(question: Question, asking: Asking) {
  const { session, signal, gone } = asking;
  const left = AbortSignal.any([session.closed, session.inputEnded, gone].filter((each) => each !== undefined));
  const late = (): DeckhandError =>
    new DeckhandError(
      'approval_timeout',
      `Nobody answered the request for this call of ${question.tool}, so nothing was done.`,
      'Tell the user that it needs their approval, and call it again when they are ready.',
    );
  try {
    const reply = await withDeadline({ seconds: WAIT_MS / 1000, signal, late }, (waiting) =>
      ask(question, { ...asking, signal: AbortSignal.any([waiting, left]) }),
    );
    // Reads what the client sent while this process was busy.
    await nextTurn();
    if (reply.answer) for (const ending of [signal, left]) ending.throwIfAborted();
    return reply;
  } catch (error) {
    if (!left.aborted) throw error;
    throw new DeckhandError(
      'interrupted',
      `The client left before this call of ${question.tool} was approved, so nothing was done.`,
      'Call it again, and stay connected until it is answered.',
    );
  } finally {
    asking.onWait(undefined);
  }
}

function nobodyToAsk({ root, tool, reveals, isAlwaysAsked }: Question): DeckhandError {
  const reason = reveals
    ? `it would show secrets of ${root}`
    : isAlwaysAsked
      ? 'it does at every access level'
      : `${root} has access level ask`;
  const otherwise = reveals
    ? 'Or go on with the values masked.'
    : isAlwaysAsked
      ? 'Or ask them to do it themselves.'
      : `They can end the questions with \`deckhand workspace add "${root}" --access full\`.`;
  return new DeckhandError(
    'approval_required',
    `This call of ${tool} needs the user's approval: ${reason}, the Deckhand panel is closed, and this client cannot ask.`,
    `Ask the user to open the Deckhand panel, then call it again. ${otherwise}`,
  );
}

/** Asks the panel if one is open, else the client's user. Anything but a yes throws. */
export async function requestApproval(question: Question, asking: Asking): Promise<Approval> {
  const { tool, detail } = question;
  if (detail.length > MAX_DETAIL_LENGTH) {
    throw new DeckhandError(
      'approval_required',
      `This call of ${tool} needs the user's approval, and is too long for a person to review.`,
      'Split it into smaller calls, or ask the user to do it.',
    );
  }
  if (hasRule(question)) return 'rule';

  const { by, answer } = await askWhileWanted(question, asking);
  if (answer === 'always') addRule(question);
  if (answer === 'always' || answer === 'once') return by;
  if (!answer) throw nobodyToAsk(question);
  throw new DeckhandError(
    'approval_denied',
    `This call of ${tool} was not approved, so nothing was done.`,
    'Do not try it another way. Ask the user how to go on.',
  );
}
