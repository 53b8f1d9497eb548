import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { Language, Parser, Query } from 'web-tree-sitter';
import { lazy } from '@shared/lazy';
import { wasmPath } from '@/platform/processes/wasm';
import type { GrammarRules } from '../language-kit/language';

export interface Grammar {
  parser: Parser;
  /** Compiling it costs more than most parses, and a syntax check does without. */
  query(): Query;
}

const startRuntime = lazy(() => Parser.init({ wasmBinary: readFileSync(wasmPath('web-tree-sitter')) }));
const grammars = new Map<GrammarRules, Promise<Grammar>>();
let lastLoad: Promise<unknown> | undefined;

async function load({ wasm, query }: GrammarRules): Promise<Grammar> {
  const language = await Language.load(readFileSync(wasmPath(posix.basename(wasm, '.wasm'))));
  return { parser: new Parser().setLanguage(language), query: lazy(() => new Query(language, query)) };
}

export function grammarOf(rules: GrammarRules): Promise<Grammar> {
  let grammar = grammars.get(rules);
  if (!grammar) {
    // One at a time: grammars that are linked at once can be given each other's symbols.
    lastLoad = grammar = (lastLoad ?? startRuntime()).then(() => load(rules));
    grammars.set(rules, grammar);
  }
  return grammar;
}
