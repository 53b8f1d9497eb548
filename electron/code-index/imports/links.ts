import { parse } from 'jsonc-parser';
import type { LanguageId, ParsedSource, SourceImport } from '../language-kit/symbols';
import { componentLinks, kotlinLinks, railsLinks } from './unparsed';

/** What a file adds to the import graph. */
export interface Links {
  /** For a file that is not parsed, the language whose rules its imports follow. */
  language?: LanguageId | null;
  imports?: SourceImport[];
  mentions?: ParsedSource['mentions'];
  /** Its package, or, for a manifest, the name under which its folder is imported. */
  package?: string | undefined;
  /** Its top-level names, in languages that import names rather than files. */
  declares?: string[];
  /** From a `tsconfig.json`. */
  baseUrl?: string | undefined;
  aliases?: [pattern: string, targets: string[]][];
}

const textOnly = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function manifestLinks(name: string, text: string): Links {
  if (name === 'go.mod') return { package: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] };
  if (name === 'Cargo.toml')
    return { package: /^\[package\][^[]*?^name\s*=\s*"(.+?)"/m.exec(text)?.[1]?.replaceAll('-', '_') };
  if (name === 'package.json') return { package: textOnly(parse(text)?.name) };
  if (!/^[tj]sconfig.*\.json$/.test(name)) return {};
  const options = parse(text)?.compilerOptions;
  return {
    baseUrl: textOnly(options?.baseUrl),
    aliases: Object.entries(options?.paths ?? {}).map(([pattern, targets]) => [pattern, [targets].flat().map(String)]),
  };
}

export function linksOf(path: string, text: string, parsed: ParsedSource | undefined): Links {
  if (/\.(vue|svelte)$/.test(path)) return componentLinks(text);
  if (path.endsWith('.kt')) return kotlinLinks(text);
  if (!parsed) return manifestLinks(path.slice(path.lastIndexOf('/') + 1), text);
  const { imports, mentions, symbols, language } = parsed;
  if (language === 'ruby') return { imports, ...railsLinks(path, text, symbols) };
  if (!['go', 'java', 'csharp', 'php'].includes(language)) return { imports };
  const declares = symbols.filter(({ parent }) => !parent).map(({ name }) => name);
  return { imports, mentions, package: parsed.package, declares };
}
