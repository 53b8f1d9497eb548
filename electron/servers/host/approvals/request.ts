import { setTimeout as sleep } from 'node:timers/promises';
import { DeckhandError } from '@shared/errors';
import { withDeadline } from '@/platform/deadline';
import { holdMarker } from '@/platform/process-lock';
import { sql } from '@/platform/sqlite';
import type { ClientPeer } from '../session';
import { type Action, approvalsDatabase, withVisibleControls } from './database';
import { type Answer, isInboxOpen } from './inbox';
import { addRule, hasRule } from './rules';

/** Who allowed a call. */
export type Approval = 'rule' | 'panel' | 'client';

/** Told where the question is shown, and undefined once it is no longer open. */
export type OnWait = (place: 'panel' | 'client' | undefined) => void;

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
async function askPanel(
  { root, tool, detail }: Action,
  client: string,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const database = approvalsDatabase();
  const { marker, release } = holdMarker();
  try {
    const [at, expiresAt] = [0, WAIT_MS].map((delay) => new Date(Date.now() + delay).toISOString());
    const insert = sql(database, 'INSERT INTO requests VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)');
    insert.run(marker, at, expiresAt, client, root, tool, detail);
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const open = isInboxOpen();
      const answer = sql<Answer | null>(database, 'SELECT answer FROM requests WHERE marker = ?').pluck().get(marker);
      if (answer || !open) return answer ?? undefined;
    }
  } finally {
    release();
    // The person must see the command unmasked, so it is stored only while it waits.
    sql(database, 'DELETE FROM requests WHERE marker = ?').run(marker);
  }
}

async function ask(action: Action, client: ClientPeer, signal: AbortSignal, onWait: OnWait) {
  const shown = { ...action, detail: withVisibleControls(action.detail) };
  if (isInboxOpen()) {
    onWait('panel');
    const answer = await askPanel(shown, withVisibleControls(client.name()), signal);
    if (answer) return { by: 'panel', answer } as const;
  }
  onWait('client');
  const question = `Allow ${shown.tool} in ${shown.root}?\n\n${shown.detail}`;
  return { by: 'client', answer: await client.choose(question, LABELS, signal) } as const;
}

/** Asks the panel if one is open, else the client's user. Anything but a yes throws. */
export async function requestApproval(
  action: Action,
  client: ClientPeer,
  cancelled: AbortSignal,
  onWait: OnWait,
): Promise<Approval> {
  const { root, tool, detail } = action;
  if (detail.length > MAX_DETAIL_LENGTH) {
    throw new DeckhandError(
      'approval_required',
      `This call of ${tool} needs the user's approval, and is too long for a person to review.`,
      'Split it into smaller calls, or ask the user to do it.',
    );
  }
  if (hasRule(action)) return 'rule';

  const late = (): DeckhandError =>
    new DeckhandError(
      'approval_timeout',
      `Nobody answered the request for this call of ${tool}, so nothing was done.`,
      'Tell the user that it needs their approval, and call it again when they are ready.',
    );
  const { by, answer } = await withDeadline({ seconds: WAIT_MS / 1000, signal: cancelled, late }, (waiting) =>
    ask(action, client, waiting, onWait),
  ).finally(() => onWait(undefined));

  if (answer === 'always') addRule(action);
  if (answer === 'always' || answer === 'once') return by;
  if (answer) {
    throw new DeckhandError(
      'approval_denied',
      `This call of ${tool} was not approved, so nothing was done.`,
      'Do not try it another way. Ask the user how to go on.',
    );
  }
  throw new DeckhandError(
    'approval_required',
    `This call of ${tool} needs the user's approval: ${root} has access level ask, the Deckhand panel is closed, and this client cannot ask.`,
    `Ask the user to open the Deckhand panel, then call it again. They can end the questions with \`deckhand workspace add "${root}" --access full\`.`,
  );
}
