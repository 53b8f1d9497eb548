import type { Handoff } from '@shared/memory';
import { sha256 } from '@/platform/text/sha256';
import { type HandoffRow, statement, toHandoff } from './store';

type Content = Pick<Handoff, 'agent' | 'stack' | 'summary' | 'next_actions' | 'git_branch' | 'git_commit'>;

/** Handoff's own files keep only whole seconds. */
export const secondOf = ({ created_at }: Pick<Handoff, 'created_at'>): number =>
  Math.floor(Date.parse(created_at) / 1000);

/** Two handoffs of one second are the same if this is. */
export function identityOf({ agent, stack, summary, next_actions, git_branch, git_commit }: Content): string {
  return JSON.stringify([agent, stack, summary, next_actions, git_branch, git_commit]);
}

/**
 * Sixteen bits: enough to tell apart the handoffs of one second, and too few to give back a text. A whole hash would
 * confirm a guess, such as the password in a known sentence.
 */
export const checksumOf = (content: Content): number => Number.parseInt(sha256(identityOf(content)).slice(0, 4), 16);

export interface Erasure {
  second: number;
  checksum: number;
}

/** An export holds a handoff as it was stored, or as later rules masked it. */
export function erasuresOf(row: HandoffRow): Erasure[] {
  const checksums = new Set([row, toHandoff(row)].map(checksumOf));
  return [...checksums].map((checksum) => ({ second: secondOf(row), checksum }));
}

/** Call it inside `writing`. They belong to no project, so they outlast its erasure and any change of its key. */
export function rememberErasures(erasures: Erasure[]): void {
  const insert = statement('INSERT OR IGNORE INTO erasures (second, checksum) VALUES (@second, @checksum)');
  for (const erasure of erasures) insert.run(erasure);
}

/** `unmaskedChecksum` is that of the record as its file has it. */
export function wasErased(
  record: Content & { created_at: string; unmaskedChecksum: number },
  projectId: number | undefined,
): boolean {
  const found = statement(
    `SELECT 1 FROM erasures WHERE second = @second AND checksum IN (@checksum, @unmaskedChecksum)
     UNION ALL SELECT 1 FROM erasures WHERE second = @second AND checksum IS NULL AND agent = @agent
       AND (project_id IS NULL OR project_id = @projectId)`,
  );
  return found.get({ ...record, second: secondOf(record), checksum: checksumOf(record), projectId }) !== undefined;
}
