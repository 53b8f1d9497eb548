import { statSync, writeFileSync } from 'node:fs';
import type { SessionEvent } from '@shared/session-events';
import { startKeeper } from '@/history/checkpoints/checkpoint';
import { isAnyProjectPaused } from '@/history/handoffs/pause';
import { recordEvent } from '@/history/sessions/record';
import { REMINDER_OPENING } from '@/history/transcripts/turn';
import { dataPath } from '@/platform/files/paths';

const TIDY_EVERY_MS = 24 * 60 * 60_000;

/** Servers clear old history too, but a user may run none. */
function tidyDaily(): void {
  const mark = dataPath('tidied');
  const tidiedAt = statSync(mark, { throwIfNoEntry: false })?.mtimeMs;
  if (tidiedAt !== undefined && Math.abs(Date.now() - tidiedAt) < TIDY_EVERY_MS) return;
  writeFileSync(mark, '', { mode: 0o600 });
  if (tidiedAt !== undefined) startKeeper();
}

export async function record(event: SessionEvent): Promise<void> {
  // Some clients hand our reminder to the agent as if the user had typed it.
  if (event.kind === 'prompt' && event.text.trimStart().startsWith(REMINDER_OPENING)) return;
  if ((event.kind === 'start' || event.kind === 'prompt') && isAnyProjectPaused()) {
    // A new clone of a paused project is paused too, but only git can say that it is one.
    await (await import('./places')).identifyAll(event);
  }
  await recordEvent(event);
  if (event.kind === 'start') tidyDaily();
}
