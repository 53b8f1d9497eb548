import { type Family, SourceText } from '../facts/source-text';
import type { CodeSymbol } from '../language-kit/symbols';
import type { Links } from './links';

// Links that no syntax tree gives, found by pattern outside comments and strings.

const SCRIPT_IMPORT = /\b(?:from|import)[ (]['"]([^'"\n]+)['"]/g;
const KOTLIN_IMPORT = /^import +([\w.]*\w)/gm;
/** Others name the `expect` declaration, never a platform's `actual` one. */
const KOTLIN_DECLARATION =
  /^(?:(?!actual|private)[a-z]+ ){0,4}(?:class|interface|object|typealias|va[lr]|fun(?! interface)) +(?:<[^\n(]{1,80}?> +)?(?:[\w.<>?]{1,80}\.)?(\w+)/gm;

function scan(text: string, family: Family) {
  const source = new SourceText(text, family);
  return {
    names: (pattern: RegExp) => source.find(pattern).map(({ 1: name = '' }) => name),
    imports: (pattern: RegExp) =>
      source.find(pattern).map(({ 1: specifier = '', line }) => ({ specifier, names: [], line })),
    mentions(pattern: RegExp): [string, number][] {
      const found = source.find(pattern).toReversed();
      return [...new Map(found.map(({ 0: name, line }) => [name, line]))].toReversed();
    },
  };
}

/** A Vue or Svelte component imports as TypeScript does. */
export const componentLinks = (text: string): Links => ({
  language: 'typescript',
  imports: scan(text, 'js').imports(SCRIPT_IMPORT),
});

/** Kotlin shares its packages with Java. */
export function kotlinLinks(text: string): Links {
  const { names, imports, mentions } = scan(text, 'jvm');
  return {
    language: 'java',
    package: names(/^package +([\w.]+)/gm)[0],
    imports: imports(KOTLIN_IMPORT),
    declares: names(KOTLIN_DECLARATION),
    mentions: mentions(/(?<![\w.])[A-Z]\w+/g),
  };
}

/** Rails loads a constant when code under `app/` names it, from the file that is named after it. */
export function railsLinks(path: string, text: string, symbols: CodeSymbol[]): Links {
  const stem = /([^/]*)\.rb$/.exec(path)?.[1]?.replaceAll('_', '');
  return {
    declares: symbols
      .filter(({ kind, name }) => /class|module/.test(kind) && name.split(':').at(-1)?.toLowerCase() === stem)
      .map(({ qualifiedName }) => qualifiedName.replaceAll('::', '.')),
    mentions: /(^|\/)app\//.test(path)
      ? scan(text, 'ruby')
          .mentions(/(?<!\w|\w::|\b(?:class|module) )[A-Z]\w*(?:::[A-Z]\w*[a-z]\w*)*/g)
          .map(([name, line]) => [name.replaceAll('::', '.'), line])
      : undefined,
  };
}
