import type { Language } from '../language-kit/language';
import { DOUBLE, HASH, lexer, SINGLE } from '../language-kit/source-text';

/** YAML, TOML and Terraform, of which only the comments are read. */
export const config: Language = {
  id: 'config',
  extensions: ['yml', 'yaml', 'toml', 'tf'],
  lexer: lexer(HASH, DOUBLE, SINGLE),
};
