import { DeckhandError } from '@shared/errors';
import type { Asker } from '@/code-index/asker';
import { indexGaps } from '@/code-index/gaps';
import { hasIndex, indexStatus } from '@/code-index/index-store';
import { resultOf, withSoundIndex } from '@/code-index/reindex';
import type { SearchRequest } from '@/code-index/search/answer';
import { search } from '@/code-index/search/search';
import { completionsOf, filesDefining } from '@/code-index/symbols/named';
import { type MapQuery, repositoryMap } from '@/code-index/symbols/repo-map';
import type { Scope } from '@/code-index/symbols/scope';
import { type CodeQuery, searchCode } from '@/code-index/symbols/search-code';
import { type Behind, behind, freshIndex } from '@/code-index/waiting';
import { readProjectConfig } from '@/platform/config/project-config';
import { importersOf } from './importers';
import { askLanguageServer } from './language-servers/on-demand';

interface Reading {
  /** Whether to bring the index up to date first. */
  autoIndex: boolean;
}

/** All that an engine can be asked. No query changes a workspace file, so each can safely be asked again. */
export function queriesOn(root: string, asker: Asker) {
  async function fromIndex<Found extends object>(
    { autoIndex }: Reading,
    read: () => Promise<Found>,
  ): Promise<Found & Partial<Behind>> {
    if (!autoIndex && !indexStatus(root)) {
      const action = 'Call code_intel with action index.';
      throw new DeckhandError('index_unavailable', 'This workspace has no index yet.', action);
    }
    const lag = autoIndex && !(await freshIndex(root, asker, 'usual')) ? behind(root) : {};
    return { ...(await withSoundIndex(root, read)), ...lag };
  }

  return {
    search: (request: SearchRequest) => search(root, request, asker),
    searchCode: (query: CodeQuery & Reading) => fromIndex(query, () => searchCode(root, query, asker)),
    repositoryMap: (query: MapQuery & Reading) => fromIndex(query, () => repositoryMap(root, query)),
    filesDefining: (query: { name: string; scope: Scope } & Reading) =>
      fromIndex(query, async () => ({ paths: await filesDefining(root, query.name, query.scope) })),
    importers: (query: { path: string } & Reading) =>
      fromIndex(query, async () => ({ importers: await importersOf(root, query.path) })),
    languageServer: askLanguageServer,
    completions: ({ part, limit }: { part: string; limit: number }) =>
      withSoundIndex(root, () => completionsOf(root, part, limit)),

    /** Compares every file with the index. */
    async index() {
      const update = await freshIndex(root, asker, 'usual', { distrust: true });
      return update ? resultOf(root, { updated: update.updated, removed: update.removed }) : behind(root);
    },

    /** What an answer from the index must admit. */
    async warnings(words: { query: string; isFound: boolean }): Promise<string[]> {
      if (!hasIndex(root)) return [];
      const gaps = await withSoundIndex(root, () => indexGaps(root, words));
      return [...readProjectConfig(root, asker.output).warnings, ...gaps];
    },
  };
}

export type Queries = ReturnType<typeof queriesOn>;
