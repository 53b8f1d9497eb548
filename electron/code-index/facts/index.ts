import type { CliCommand, Finder, Route, VariableUse } from '../language-kit/findings';
import { SourceText } from '../language-kit/source-text';
import type { ParsedSource } from '../language-kit/symbols';
import { languageOf } from '../languages';
import { findNotes, type Note } from './notes';
import { handlerDocAt, outlineOf, subjectAt } from './outline';
import { findSignals } from './signals';

/** Raising it has every file read again. */
export const FACTS_VERSION = 13;

/** What the documents need from one file's text. A fact with nothing to report is left out. */
export type FileFacts = Partial<
  { notes: Note[]; variables: VariableUse[]; routes: Route[]; commands: CliCommand[] } & ReturnType<
    typeof findSignals
  > &
    ReturnType<typeof outlineOf>
>;

export function extractFileFacts(path: string, text: string, parsed: ParsedSource | undefined): FileFacts {
  const { lexer, grammar, facts: rules = {} } = languageOf(path) ?? {};
  if (!lexer) return {};
  const source = new SourceText(path, text, lexer);
  const find = <Finding>(finders: Finder<Finding>[] = []) => finders.flatMap((finder) => finder(source));
  const symbols = parsed?.symbols ?? [];
  const facts: FileFacts = {
    notes: findNotes(source).map((note) => ({ ...note, ...subjectAt(symbols, note.line) })),
    variables: find(rules.variables),
    routes: find(rules.routes).map((route) => ({ ...route, description: handlerDocAt(symbols, route.line, grammar) })),
    commands: find(rules.commands),
    ...findSignals(source, rules),
    ...(parsed && outlineOf(path, text, parsed, grammar)),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, fact]) => (Array.isArray(fact) ? fact.length : fact)));
}
