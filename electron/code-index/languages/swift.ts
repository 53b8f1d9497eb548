import type { Language } from '../language-kit/language';
import { C_FACTS, C_LEXER } from './c';

export const swift: Language = {
  id: 'swift',
  name: 'Swift',
  extensions: ['swift'],
  lexer: C_LEXER,
  facts: C_FACTS,
};
