import { DeckhandError } from '@shared/errors';

const ALIASES = {
  'full-project': ['all', 'full', 'project', 'default'],
  docs: ['documentation', 'markdown-docs'],
  'search-index': ['index', 'vector-index', 'embeddings'],
};

export type Target = keyof typeof ALIASES;

const TARGETS = Object.keys(ALIASES) as Target[];

export function resolveTarget(requested: string): Target {
  const name = requested
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const target = TARGETS.find((known) => known === name || ALIASES[known].includes(name));
  if (target) return target;
  throw new DeckhandError(
    'REGENERATION_TARGET_UNKNOWN',
    `Unknown regeneration target: ${requested}`,
    `Use one of: ${TARGETS.join(', ')}.`,
  );
}

export const POLL_AGAIN = {
  tool: 'regenerate_docs_status',
  message: 'Poll regenerate_docs_status with this job ID until the job reaches a terminal state.',
  pollAfterMs: 750,
};
