import type { EmbeddingMode } from '@shared/embedding-modes';
import { DeckhandError } from '@shared/errors';
import { describeIssues } from '@shared/validation';
import type { SearchResult } from '@/code-index/search/answer';
import { searchInput } from '@/code-index/search/input';
import { engineOf } from '@/engine/client';
import type { RawChoice } from '@/models/language/choice';
import { readProjectConfig } from '@/platform/config/project-config';
import { projectFolder } from '@/platform/project-files/project-roots';
import { sweepDerivedData } from '@/servers/host/derived-data';
import { print, printable, printJson } from '../terminal/output';

interface Options extends RawChoice {
  mode?: 'fast' | 'qa';
  topK?: number;
  type?: string[];
  json?: boolean;
  embeddingMode?: EmbeddingMode;
}

const oneLine = (text: string): string => printable(text).replace(/[\n\t]/g, ' ');

function describeResult({ source, startLine, endLine, section, relevance, snippet }: SearchResult): string {
  return `${oneLine(`${source}:${startLine}-${endLine}  ${section}`)}  (${relevance}%)\n  ${oneLine(snippet)}`;
}

export async function searchHere(
  words: string[],
  { topK, type, json, embeddingMode, mode, ...flags }: Options,
): Promise<void> {
  const input = searchInput.safeParse({ query: words.join(' '), limit: topK, types: type });
  if (!input.success) {
    const cause = describeIssues(input.error)
      .replace('limit', '--top-k')
      .replace(/types\S*(?=:)/, '--type');
    throw new DeckhandError('SEARCH_INVALID_INPUT', cause, 'See `handover search --help`.');
  }
  const { query, limit, types } = input.data;
  const root = projectFolder('.');
  sweepDerivedData();
  // Reading the config prints its warnings.
  const printed = readProjectConfig(root).warnings;
  const engine = engineOf(root, { id: 'command', name: 'handover search', startsNone: true });
  const request = { query, limit, types, embeddingMode, patience: 'unlimited' as const };
  if (mode === 'qa') return (await import('./ask')).ask({ root, engine, ...request }, flags, json);
  if (flags.provider || flags.model || flags.baseUrl)
    throw new DeckhandError(
      'SEARCH_INVALID_INPUT',
      'A plain search uses no language model.',
      'Add --mode qa, or leave out the model options.',
    );
  const answer = await engine('search', request);
  if (json) return printJson({ ok: true, query, limit, total: answer.results.length, ...answer });
  print(answer.results.map(describeResult).join('\n\n') || 'No results.');
  for (const warning of answer.warnings ?? []) if (!printed.includes(warning)) console.error(oneLine(warning));
  if (answer.note)
    console.error(`\nSearched by ${answer.mode === 'hybrid' ? 'words and meaning' : 'words'}. ${answer.note}`);
}
