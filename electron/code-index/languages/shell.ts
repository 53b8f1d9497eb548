import type { Language } from '../language-kit/language';
import { DOUBLE, HASH, lexer, SINGLE } from '../language-kit/source-text';

export const shell: Language = {
  id: 'shell',
  extensions: ['sh', 'bash', 'zsh'],
  lexer: lexer(HASH, DOUBLE, SINGLE),
  paths: { tooling: /^bin\/.*\.sh$/ },
};
