import type { FactRules, Language } from '../language-kit/language';
import { importsBy, type Links, mentionsBy } from '../language-kit/links';
import type { SourceText } from '../language-kit/source-text';
import { JVM_FACTS, JVM_LEXER, jvmResolver } from './java';

const IMPORT = /^import +([\w.]*\w)/gm;
/** Others name the `expect` declaration, never a platform's `actual` one. */
const DECLARATION =
  /^(?:(?!actual|private)[a-z]+ ){0,4}(?:class|interface|object|typealias|va[lr]|fun(?! interface)) +(?:<[^\n(]{1,80}?> +)?(?:[\w.<>?]{1,80}\.)?(\w+)/gm;

function linksIn(source: SourceText): Links {
  const names = (pattern: RegExp) => source.find(pattern).map(({ 1: name = '' }) => name);
  return {
    package: names(/^package +([\w.]+)/gm)[0],
    imports: importsBy(source, IMPORT),
    declares: names(DECLARATION),
    mentions: mentionsBy(source, /(?<![\w.])[A-Z]\w+/g),
  };
}

const facts: FactRules = { ...JVM_FACTS, programStarts: [...JVM_FACTS.programStarts, /^fun main\(/gm] };

export const kotlin: Language[] = [
  {
    id: 'kotlin',
    name: 'Kotlin',
    extensions: ['kt'],
    lexer: JVM_LEXER,
    facts,
    imports: { fromText: linksIn, resolver: jvmResolver },
    paths: { packageFolders: /(?<=(^|\/)src\/\w+\/kotlin\/).*\// },
    tools: { styleConfigs: [['detekt', /(^|\/)detekt\.ya?ml$/]] },
  },
  // Nearly always a Gradle build, and not the project's code.
  { id: 'kotlin-script', extensions: ['kts'], lexer: JVM_LEXER, facts },
];
