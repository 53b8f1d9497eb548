import type { ParsedSource } from '../language-kit/symbols';
import { type CliCommand, findCommands } from './commands';
import { findVariables, type VariableUse } from './environment';
import { findNotes, type Note } from './notes';
import { handlerDocAt, outlineOf, subjectAt } from './outline';
import { findRoutes, type Route } from './routes';
import { findSignals } from './signals';
import { familyOf, SourceText } from './source-text';

/** Raising it has every file read again. */
export const FACTS_VERSION = 12;

/** What the documents need from one file's text. A fact with nothing to report is left out. */
export type FileFacts = Partial<
  { notes: Note[]; variables: VariableUse[]; routes: Route[]; commands: CliCommand[] } & ReturnType<
    typeof findSignals
  > &
    ReturnType<typeof outlineOf>
>;

export function extractFileFacts(path: string, text: string, parsed: ParsedSource | undefined): FileFacts {
  const family = familyOf(path);
  if (!family) return {};
  const source = new SourceText(text, family);
  const symbols = parsed?.symbols ?? [];
  const facts: FileFacts = {
    notes: findNotes(source).map((note) => ({ ...note, ...subjectAt(symbols, note.line) })),
    variables: findVariables(source),
    routes: findRoutes(source).map((route) => ({ ...route, description: handlerDocAt(symbols, route.line) })),
    commands: findCommands(source, path),
    ...findSignals(source),
    ...(parsed && outlineOf(path, text, parsed)),
  };
  return Object.fromEntries(Object.entries(facts).filter(([, fact]) => (Array.isArray(fact) ? fact.length : fact)));
}
