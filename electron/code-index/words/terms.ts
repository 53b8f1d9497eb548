import { stemmer } from 'stemmer';
import { isUnspaced, splitUnspaced } from './unspaced';

const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** Loose about what is not ASCII, which keeps it fast; `partsOf` is exact. */
export const WORD = /[\w\u00C0-\u1FFF\u3040-\uD7FF\uF900-\uFFEF]+/g;
const PLAIN = /^[\t-~]*$/;
const MAX_WORD_LENGTH = 80;

const withoutAccents = (word: string): string =>
  PLAIN.test(word)
    ? word
    : word
        .normalize('NFKD')
        .replace(/[\u0300-\u036F]/g, '')
        .normalize('NFC');

const spacedParts = (text: string): string[] => (text.match(PART) ?? []).map((part) => part.toLowerCase());

/** `parseHTTPHeader` gives parse, http and header. */
export function partsOf(text: string): string[] {
  if (PLAIN.test(text)) return spacedParts(text);
  return splitUnspaced(withoutAccents(text), spacedParts);
}

export const stemOf = stemmer;

/** The same for `read_file`, `readFile` and `ReadFile`. */
export const wholeOf = (identifier: string): string => partsOf(identifier).join('');

/** The stems of a word's parts and, if it has several, of the whole. */
export function termsOf(word: string): string[] {
  if (isUnspaced(word)) return partsOf(word).map(stemOf);
  if (word.length > MAX_WORD_LENGTH) return [];
  const parts = partsOf(word);
  return (parts.length > 1 ? [parts.join(''), ...parts] : parts).filter((part) => part.length > 1).map(stemOf);
}

/** 32-bit FNV-1a. The index holds these in the place of terms. */
export function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < term.length; index += 1) hash = Math.imul(hash ^ term.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

/** `text` as a reader would say it: identifiers taken apart, and no punctuation. */
export function spacedWords(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((word) => (isUnspaced(word) ? [word] : partsOf(word)));
}

export const folded = (text: string): string => withoutAccents(text).toLowerCase();
