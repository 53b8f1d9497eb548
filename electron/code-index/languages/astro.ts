import type { Language } from '../language-kit/language';
import { SCRIPT_FACTS, SCRIPT_LEXER } from './javascript/facts';

export const astro: Language = {
  id: 'astro',
  extensions: ['astro'],
  lexer: SCRIPT_LEXER,
  facts: SCRIPT_FACTS,
};
