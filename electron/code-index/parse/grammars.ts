import { readFileSync } from 'node:fs';
import { Language, Parser, Query } from 'web-tree-sitter';
import { lazy } from '@shared/lazy';
import { wasmPath } from '@/platform/processes/wasm';
import type { LanguageDescription, LanguageId } from '../language-kit/symbols';

export interface Grammar {
  parser: Parser;
  /** Compiling it costs more than most parses, and a syntax check does without. */
  query(): Query;
}

const startRuntime = lazy(() => Parser.init({ wasmBinary: readFileSync(wasmPath('web-tree-sitter')) }));
const grammars = new Map<LanguageId, Promise<Grammar>>();
let lastLoad: Promise<unknown> | undefined;

async function load({ id, query }: LanguageDescription): Promise<Grammar> {
  const language = await Language.load(readFileSync(wasmPath(`tree-sitter-${id === 'csharp' ? 'c-sharp' : id}`)));
  return { parser: new Parser().setLanguage(language), query: lazy(() => new Query(language, query)) };
}

export function grammarOf(description: LanguageDescription): Promise<Grammar> {
  let grammar = grammars.get(description.id);
  if (!grammar) {
    // One at a time: grammars that are linked at once can be given each other's symbols.
    lastLoad = grammar = (lastLoad ?? startRuntime()).then(() => load(description));
    grammars.set(description.id, grammar);
  }
  return grammar;
}
