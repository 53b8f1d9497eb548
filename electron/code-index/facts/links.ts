import { parse } from 'jsonc-parser';
import type { Links } from '../language-kit/links';
import { SourceText } from '../language-kit/source-text';
import type { ParsedSource } from '../language-kit/symbols';
import { gather, languageOf } from '../languages';

const CONFIG_FILES = gather(({ imports }) => imports?.configFiles);

export function linksOf(path: string, text: string, parsed: ParsedSource | undefined): Links {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const readConfig = CONFIG_FILES.find(([pattern]) => pattern.test(name))?.[1];
  if (readConfig) return readConfig({ text, json: () => parse(text) });
  const { imports: rules, lexer } = languageOf(path) ?? {};
  if (!rules || !lexer) return {};
  const source = new SourceText(path, text, lexer);
  if (!parsed) return rules.fromText?.(source) ?? {};
  return rules.fromTree?.(parsed, source) ?? { imports: parsed.imports };
}
