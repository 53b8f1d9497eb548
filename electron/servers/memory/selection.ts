import { canonicalAgent } from '@shared/agent-names';
import { DeckhandError } from '@shared/errors';
import { TEXT_FIELDS, type TimelineFilter } from '@shared/memory';
import { isUnspaced, spreadOut } from '@/code-index/words/unspaced';
import { statement } from './store';

const MAX_QUERY_WORDS = 32;
const FREQUENT_FROM = 5000;

/** The handoffs that pass a filter, as pieces of SQL. */
interface Selection {
  /** Follows FROM, and ends in a WHERE clause. */
  source: string;
  /** The column to sort by, so that a page needs no look at the other matches. */
  position: string;
  values: Record<string, unknown>;
}

/** Quoted, so that nothing in a query is search syntax. */
function phraseOf(word: string): string {
  const phrase = `"${spreadOut(word).replaceAll('"', '""')}"`;
  // To match by beginning, the index reads all matches before it gives the first; for a frequent word that is slow.
  const frequent = statement(`SELECT 1 FROM handoff_words WHERE handoff_words MATCH ? LIMIT 1 OFFSET ${FREQUENT_FROM}`);
  return word.length < 3 || isUnspaced(word.slice(-1)) || frequent.get(phrase) ? phrase : `${phrase}*`;
}

function matchExpression(words: string[], projectId: number | undefined): string {
  const phrases = words.map(phraseOf);
  return `- project_id : (${phrases.join(' ')})${projectId === undefined ? '' : ` AND project_id : "${projectId}"`}`;
}

export function selectionOf({ projectId, agent, branch, query = '' }: TimelineFilter): Selection {
  const words = query.match(/[^\s\p{Cc}]+/gu) ?? [];
  if (words.length > MAX_QUERY_WORDS) {
    throw new DeckhandError('query_too_long', `The query is over ${MAX_QUERY_WORDS} words.`, 'Use a few key words.');
  }
  const indexed = words.filter((word) => /[\p{L}\p{N}]/u.test(word));
  const searches = indexed.length > 0;
  // The index holds no symbols. Beside real words they are not searched for.
  const symbols = searches ? [] : words;
  const conditions = [
    searches ? 'handoff_words MATCH @match' : projectId === undefined || 'project_id = @projectId',
    agent && 'handoffs.agent = @agent',
    branch && 'handoffs.git_branch = @branch',
    ...symbols.map((_, index) => `(${TEXT_FIELDS.map((field) => `instr(${field}, @symbol${index})`).join(' OR ')})`),
  ];
  const joined = agent || branch ? ' CROSS JOIN handoffs ON position = handoff_words.rowid' : '';
  return {
    source: `${searches ? `handoff_words${joined}` : 'handoffs'} WHERE ${conditions.filter(Boolean).join(' AND ')}`,
    position: searches ? 'handoff_words.rowid' : 'position',
    values: {
      match: matchExpression(indexed, projectId),
      ...Object.fromEntries(symbols.map((symbol, index) => [`symbol${index}`, symbol])),
      agent: agent && canonicalAgent(agent),
      projectId,
      branch,
    },
  };
}
