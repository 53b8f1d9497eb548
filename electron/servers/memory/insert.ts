import { type Handoff, TEXT_FIELDS } from '@shared/memory';
import { isUnspaced, spreadOut } from '@/code-index/words/unspaced';
import { POSITIONS_PER_MS, statement } from './store';

function gramsIn(handoff: Omit<Handoff, 'id'>): string {
  const texts = [
    ...TEXT_FIELDS.map((field) => handoff[field]),
    ...handoff.changed_files,
    handoff.git_branch ?? '',
    handoff.agent,
  ];
  return texts
    .filter(isUnspaced)
    .flatMap((text) => text.split(/\s/).filter(isUnspaced).map(spreadOut))
    .join(' ');
}

/** Call it inside `writing`. `fingerprint` is that of the working tree which an agent's handoff describes. */
export function insertHandoff(handoff: Omit<Handoff, 'id'>, fingerprint: string | null = null): number {
  const first = Date.parse(handoff.created_at) * POSITIONS_PER_MS;
  const taken = statement<number | null>('SELECT max(position) FROM handoffs WHERE position BETWEEN ? AND ?')
    .pluck()
    .get(first, first + POSITIONS_PER_MS - 1);
  let position = taken ?? first;
  while (statement('SELECT 1 FROM handoffs WHERE position = ?').get(position)) position += 1;
  const { lastInsertRowid } = statement(
    `INSERT INTO handoffs (project_id, position, created_at, agent, based_on, redactions, git_branch,
       git_commit, fingerprint, changed_count, changed_files, stack, summary, next_actions, grams)
     VALUES (@project_id, @position, @created_at, @agent, @based_on, @redactions, @git_branch,
       @git_commit, @fingerprint, @changed_count, @changed_files, @stack, @summary, @next_actions, @grams)`,
  ).run({
    ...handoff,
    position,
    fingerprint,
    grams: gramsIn(handoff),
    changed_files: handoff.changed_files.join('\n'),
  });
  return Number(lastInsertRowid);
}
