import type { Citation } from '@shared/answers';
import type { SearchResult } from '@/code-index/search/answer';
import { estimateTokens } from '@/models/language/tokens';

export interface Source {
  citation: Citation;
  /** As the model is shown it. */
  text: string;
}

/** The best matches for a question, numbered, as far as they fit in `tokens`. */
export function evidenceOf(results: SearchResult[], tokens: number): Source[] {
  const sources: Source[] = [];
  let room = tokens;
  for (const { source, section, startLine, endLine, content = '', position = 0 } of results) {
    const number = sources.length + 1;
    const body = content.slice(0, tokens);
    const text = `<source number="${number}" path="${source}" line="${startLine}">\n${body}\n</source>`;
    if (estimateTokens(text) > room) continue;
    room -= estimateTokens(text);
    sources.push({
      text,
      citation: { number, sourceFile: source, sectionPath: section, chunkIndex: position, startLine, endLine },
    });
  }
  return sources;
}
