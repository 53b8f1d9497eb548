import type { Language } from '../language-kit/language';
import { JVM_FACTS, JVM_LEXER } from './java';

export const scala: Language = {
  id: 'scala',
  name: 'Scala',
  extensions: ['scala'],
  lexer: JVM_LEXER,
  facts: JVM_FACTS,
  paths: { packageFolders: /(?<=(^|\/)src\/\w+\/scala\/).*\// },
};
