import type { Language } from '../language-kit/language';
import { C_FACTS, C_LEXER } from './c';

export const objectiveC: Language = {
  id: 'objective-c',
  extensions: ['m', 'mm'],
  lexer: C_LEXER,
  facts: C_FACTS,
};
