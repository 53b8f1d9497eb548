import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Transcript } from '@shared/session-events';
import { readTurn } from '@/history/transcripts';
import { scratchFolder } from '../support/sandbox';

export const REMINDER =
  'The project\'s files changed since the last handoff. Call memory_save with project_path "/shop", then finish.';
export const INTERRUPTED = 'Interrupted by the user';

export const PLAN = [
  { text: 'Raise the tax', status: 'done' },
  { text: 'Fix the test', status: 'in_progress' },
  { text: 'Write docs', status: 'pending' },
];

/** `PLAN` as most clients have it, with each text in `field`. */
export const todos = (field: string) =>
  PLAN.map(({ text, status }) => ({ [field]: text, status: status === 'done' ? 'completed' : status }));

export const jsonLines = (entries: unknown[]) =>
  entries
    .flat()
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join('');

export function saved(content: string | Buffer, folder = scratchFolder()) {
  const path = join(folder, 'events.jsonl');
  writeFileSync(path, content);
  return path;
}

/** Reads `entries` as the turn that began when the transcript held `earlier`. */
export const readerOf =
  (format: Transcript['format']) =>
  (entries: unknown[], earlier: unknown[] = [], folder?: string) =>
    readTurn(
      { format, path: saved(jsonLines([...earlier, ...entries]), folder) },
      Buffer.byteLength(jsonLines(earlier)),
    );
