import type { Node, QueryMatch } from 'web-tree-sitter';
import { type SourceImport, SYMBOL_KINDS, type SymbolKind } from '../language-kit/symbols';
import { type Span, startsItsLine } from './comments';

const KINDS = new Set<string>(SYMBOL_KINDS);

export interface Definition {
  kind: SymbolKind;
  pattern: number;
  node: Node;
  name: Node;
  owner: Node | undefined;
  body: Node | undefined;
}

/** The matches of a language's query, sorted by what they mean. */
export function sortCaptures(text: string, matches: QueryMatch[]) {
  const found = {
    /** By the offset of the name. */
    definitions: new Map<number, Definition>(),
    wrappers: new Map<number, Node>(),
    /** Start by end, as are attributes. */
    comments: new Map<number, number>(),
    attributes: new Map<number, number>(),
    /** Comments that follow code on their line. */
    remarks: new Map<number, number>(),
    /** End by start. */
    tails: new Map<number, number>(),
    docstrings: [] as Span[],
    scopes: [] as Span[],
    privateFrom: [] as number[],
    imports: new Map<number, SourceImport>(),
    exports: new Set<string>(),
    mentions: new Map<string, number>(),
    package: undefined as Node | undefined,
  };
  const textOf = (node: Node): string => text.slice(node.startIndex, node.endIndex);

  for (const { captures, patternIndex: pattern, setProperties } of matches) {
    const captured = (wanted: string): Node | undefined => captures.find(({ name }) => name === wanted)?.node;
    for (const { name: role, node } of captures) {
      if (KINDS.has(role)) {
        const name = captured('name');
        if (!name || (found.definitions.get(name.startIndex)?.pattern ?? Infinity) < pattern) continue;
        const definition = { pattern, node, name, owner: captured('owner'), body: captured('body') };
        found.definitions.set(name.startIndex, { kind: role as SymbolKind, ...definition });
      } else if (role === 'import') {
        const specifier = (setProperties?.prefix ?? '') + textOf(node).replace(/^["'`<]|["'`>]$/g, '');
        const entry = found.imports.get(node.startIndex) ?? { specifier, names: [], line: node.startPosition.row + 1 };
        const imported = captured('imported');
        if (imported) entry.names.push(textOf(imported));
        found.imports.set(node.startIndex, entry);
      } else if (role === 'mention') {
        const name = textOf(node);
        if (!found.mentions.has(name)) found.mentions.set(name, node.startPosition.row + 1);
      } else if (role === 'comment') {
        found[startsItsLine(text, node.startIndex) ? 'comments' : 'remarks'].set(
          trimmedEnd(text, node),
          node.startIndex,
        );
      } else if (role === 'wrapped') found.wrappers.set(node.id, captured('wrapper') ?? node);
      else if (role === 'attribute') found.attributes.set(node.endIndex, node.startIndex);
      else if (role === 'tail') found.tails.set(node.startIndex, trimmedEnd(text, node));
      else if (role === 'docstring') found.docstrings.push({ start: node.startIndex, end: node.endIndex });
      else if (role === 'scope') found.scopes.push({ start: node.startIndex, end: node.endIndex });
      else if (role === 'private') found.privateFrom.push(node.startIndex);
      else if (role === 'export') found.exports.add(textOf(node));
      else if (role === 'package') found.package ??= node;
    }
  }
  return found;
}

export type Captures = ReturnType<typeof sortCaptures>;

/** Some grammars count the line break as part of a comment or a macro. */
export function trimmedEnd(text: string, node: Node): number {
  let end = node.endIndex;
  while (end > node.startIndex && text.charCodeAt(end - 1) <= 32) end -= 1;
  return end;
}
