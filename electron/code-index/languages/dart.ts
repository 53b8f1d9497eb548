import type { Language } from '../language-kit/language';
import { C_FACTS, C_LEXER } from './c';

export const dart: Language = {
  id: 'dart',
  name: 'Dart',
  extensions: ['dart'],
  lexer: C_LEXER,
  facts: C_FACTS,
};
