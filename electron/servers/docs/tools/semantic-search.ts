import { searchInput } from '@/code-index/search/input';
import { defineTool } from '../../host/tool';

export const semanticSearch = defineTool({
  name: 'semantic_search',
  description: "Search the project's code and documentation by topic or identifier. Best matches first.",
  input: searchInput,
  effect: 'read',
  invalidInputCode: 'SEARCH_INVALID_INPUT',
  async run({ query, limit, types }, context) {
    const { root } = await context.workspace();
    const { sessionEngine } = await import('../../host/session-engine');
    // `handover serve` answers SEARCH_INDEX_MISSING instead, which its callers rely on.
    const buildsIndex = context.session.definition.name !== 'handover';
    const answer = await sessionEngine(context.session, root)('search', { query, limit, types, buildsIndex });
    return { query, limit, total: answer.results.length, ...answer };
  },
});
