import { DeckhandError } from '@shared/errors';
import { indexGaps } from '@/code-index/gaps';
import { hasIndex } from '@/code-index/index-store';
import { withSoundIndex } from '@/code-index/reindex';
import { readProjectConfig } from '@/platform/config/project-config';
import type { IntelInput } from './input';

/** Adds what the index lacks to an answer that came from it, and to a symbol's absence. */
export async function withIndexWarnings(root: string, input: IntelInput, run: () => Promise<object>): Promise<object> {
  const query = input.query ?? input.symbol ?? '';
  const warningsOf = async (isFound: boolean): Promise<string[]> =>
    hasIndex(root)
      ? [
          ...readProjectConfig(root).warnings,
          ...(await withSoundIndex(root, () => indexGaps(root, { query, isFound }))),
        ]
      : [];
  try {
    const answer = await run();
    const action = input.action === 'navigate' ? input.navigate_action : input.action;
    if (action !== 'search_code' && action !== 'repo_map') return answer;
    const isEmpty = 'results' in answer && Array.isArray(answer.results) && answer.results.length === 0;
    const warnings = await warningsOf(!isEmpty);
    return warnings.length > 0 ? { ...answer, warnings } : answer;
  } catch (error) {
    if (!(error instanceof DeckhandError) || error.code !== 'symbol_not_found' || input.file_path) throw error;
    throw new DeckhandError(error.code, [error.message, ...(await warningsOf(false))].join(' '), error.action);
  }
}
