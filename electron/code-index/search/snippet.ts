import { folded } from '../words/terms';
import type { Query } from './query';

const SNIPPET_LENGTH = 200;
const LEAD_IN = 60;

/** The chunk from where the most query terms stand in one line. */
export function snippetOf(text: string, { terms }: Query): string {
  // A stem can end in an `i` that the word lacks.
  const stems = terms.map(({ stem }) => stem.replace(/(?<=..)i$/, ''));
  const lines = folded(text).split('\n');
  const hits = lines.map((line) => stems.filter((stem) => line.includes(stem)).length);
  const best = hits.indexOf(Math.max(...hits));
  const line = lines[best] ?? '';
  const firstHit = Math.min(...stems.map((stem) => line.indexOf(stem)).filter((at) => at >= 0), line.length);
  const from = firstHit > SNIPPET_LENGTH - LEAD_IN && hits[best] ? firstHit - LEAD_IN : 0;
  const rest = text
    .split('\n')
    .slice(best)
    .join(' ')
    .slice(from, from + 4 * SNIPPET_LENGTH);
  return rest
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, SNIPPET_LENGTH)
    .replace(/\p{Surrogate}/gu, '');
}
