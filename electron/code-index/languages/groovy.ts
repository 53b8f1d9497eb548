import type { Language } from '../language-kit/language';
import { JVM_FACTS, JVM_LEXER } from './java';

export const groovy: Language = {
  id: 'groovy',
  extensions: ['groovy'],
  lexer: JVM_LEXER,
  facts: JVM_FACTS,
};
