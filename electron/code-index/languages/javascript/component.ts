import type { Language } from '../../language-kit/language';
import { blank } from '../../language-kit/stand-ins';
import { SCRIPT_FACTS, SCRIPT_LEXER } from './facts';
import { GRAMMARS } from './grammar';
import { scriptResolver } from './imports';

/** A component's own script starts its line, or follows another block. One further in is markup, or an example. */
const SCRIPT_OR_COMMENT =
  /<!--[^]*?(?:-->|$)|(?=<script)(?<=^\uFEFF?[ \t]*|\n|<\/(?:script|template|style)>)(<script(?:\s(?:"[^"]*"|'[^']*'|[^'"<>])*)?(?<!\/)>)([^]*?)(?:<\/script\s*>|$)/g;
const OTHER_LANGUAGE = /\s(?:lang|type)=(?!["']?(?:[jt]sx?|module|(?:text\/)?(?:java|type)script)\b)/;

function scriptsOf(text: string): string {
  let code = '';
  for (const { 1: tag, 2: script, index } of text.matchAll(SCRIPT_OR_COMMENT)) {
    if (!tag || OTHER_LANGUAGE.test(tag)) continue;
    code += blank(text.slice(code.length, index + tag.length)) + script;
  }
  return code + blank(text.slice(code.length));
}

/** For a file whose script stands amid markup. Only the script is parsed. */
export const component = (codeOf = scriptsOf) =>
  ({
    grammar: { ...GRAMMARS.tsx, codeOf },
    lexer: SCRIPT_LEXER,
    facts: SCRIPT_FACTS,
    imports: { resolver: scriptResolver },
  }) satisfies Partial<Language>;
