import { partsOf, stemOf, termsOf, WORD } from '../words/terms';
import { isUnspaced } from '../words/unspaced';

const STOP_WORDS = new Set(
  `a an and are as at be by can do does during each for from how i if in into is it its like of on or that the their
   then this through to used uses using via was we what when where which who why with work works`.split(/\s+/),
);
const MAX_TERMS = 48;
const SHORTEST_ABBREVIATION = 3;
const LONGEST_ABBREVIATION = 6;
const CODE_LIKE = /[_.:#>]|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;

export interface QueryTerm {
  stem: string;
  /** How programmers may shorten it: `config` for configuration. */
  abbreviations: string[];
  /** Two neighbours written as one, as in a name. They add to a match but are not asked for. */
  isJoined: boolean;
}

export interface Query {
  terms: QueryTerm[];
  /** Names whose definitions are wanted, each with how surely it is meant as a name. */
  names: Map<string, number>;
  /** One word or identifier. */
  isSymbol: boolean;
  /** One that is plainly code, which a language model has nothing to add to. */
  isName: boolean;
}

function abbreviationsOf(word: string): string[] {
  if (!/^[a-z]+$/.test(word)) return [];
  const longest = Math.min(LONGEST_ABBREVIATION, stemOf(word).length - 1, word.length - 2);
  return Array.from({ length: longest - SHORTEST_ABBREVIATION + 1 }, (_, more) =>
    stemOf(word.slice(0, SHORTEST_ABBREVIATION + more)),
  );
}

function namesIn(text: string, isSymbol: boolean): Query['names'] {
  const names = new Map<string, number>();
  for (const { 0: written, index } of text.matchAll(IDENTIFIER)) {
    const looksLikeCode = isSymbol || CODE_LIKE.test(written);
    const isProper = index > 0 && /^\p{Lu}\p{Ll}/u.test(written);
    if (!looksLikeCode && !isProper) continue;
    names.set(written, looksLikeCode ? 1 : 0.5);
    const last = written.split(/[.:#>]/).at(-1) ?? written;
    if (last !== written) names.set(last, 0.7);
  }
  return names;
}

export function parseQuery(text: string): Query {
  const words = text.match(WORD) ?? [];
  const telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  const asked = (telling.length > 0 ? telling : words).slice(0, MAX_TERMS);
  const terms = new Map<string, QueryTerm>();
  for (const word of asked) {
    const abbreviations = partsOf(word).length === 1 ? abbreviationsOf(word.toLowerCase()) : [];
    for (const stem of termsOf(word).slice(0, MAX_TERMS)) terms.set(stem, { stem, abbreviations, isJoined: false });
  }
  for (const [index, word] of asked.slice(1).entries()) {
    const stem = stemOf(partsOf(`${asked[index]} ${word}`).join(''));
    if (!terms.has(stem)) terms.set(stem, { stem, abbreviations: [], isJoined: true });
  }
  const isSymbol = !/\s/.test(text.trim()) && !isUnspaced(text);
  return {
    terms: [...terms.values()],
    names: namesIn(text, isSymbol),
    isSymbol,
    isName: isSymbol && CODE_LIKE.test(text),
  };
}
