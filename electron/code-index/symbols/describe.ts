import { excerpt } from '@/platform/text/excerpt';
import type { IndexedSymbol } from '../language-kit/symbols';

export function describeSymbol(symbol: IndexedSymbol) {
  const { name, qualifiedName, kind, startLine, endLine, signature } = symbol;
  return {
    name,
    qualified_name: qualifiedName,
    kind,
    start_line: startLine,
    end_line: endLine,
    signature: excerpt(signature.trim(), 300),
  };
}

/** The symbols that hold `line`, innermost first. */
export function enclosing<Item extends IndexedSymbol>(symbols: Item[], line: number): Item[] {
  return symbols.filter(({ docLine, endLine }) => docLine <= line && line <= endLine).reverse();
}
