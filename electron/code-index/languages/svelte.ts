import type { Language } from '../language-kit/language';
import { SCRIPT_FACTS, SCRIPT_LEXER } from './javascript/facts';
import { COMPONENT_IMPORTS } from './javascript/imports';

export const svelte: Language = {
  id: 'svelte',
  name: 'Svelte',
  extensions: ['svelte'],
  lexer: SCRIPT_LEXER,
  facts: SCRIPT_FACTS,
  imports: COMPONENT_IMPORTS,
};
