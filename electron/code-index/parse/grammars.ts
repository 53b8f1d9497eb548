import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { setFlagsFromString } from 'node:v8';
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
/** By file: languages that share one share its query too. */
const grammars = new Map<string, Promise<Grammar>>();
let lastLoad: Promise<unknown> | undefined;

async function load({ wasm, query, isTooLargeToOptimise }: GrammarRules): Promise<Grammar> {
  // V8 has no switch for one module, so from here on this process optimises no more WebAssembly.
  if (isTooLargeToOptimise) setFlagsFromString('--wasm-tier-up-filter=0');
  const language = await Language.load(readFileSync(wasmPath(posix.basename(wasm, '.wasm'))));
  return { parser: new Parser().setLanguage(language), query: lazy(() => new Query(language, query)) };
}

export function grammarOf(rules: GrammarRules): Promise<Grammar> {
  let grammar = grammars.get(rules.wasm);
  if (!grammar) {
    // One at a time: grammars that are linked at once can be given each other's symbols.
    lastLoad = grammar = (lastLoad ?? startRuntime()).then(() => load(rules));
    grammars.set(rules.wasm, grammar);
  }
  return grammar;
}
