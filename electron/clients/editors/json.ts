import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { ConfigSyntaxError, type Editor, isTable, type KeyPath, nest } from './editor';
import { appendLines, blankingBom, lineNumberAt, lineStart, newlineOf, splice } from './text';

/** What a client accepts beyond strict JSON. */
interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
}

const endOf = (node: Node): number => node.offset + node.length;

function parseRoot(text: string, { comments, trailingCommas }: Dialect): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowEmptyContent: true, allowTrailingComma: trailingCommas, disallowComments: !comments };
  const root = parseTree(blankingBom(text), errors, options);
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new ConfigSyntaxError(`${cause.toLowerCase()} at line ${lineNumberAt(text, error.offset)}`);
  }
  if (root && root.type !== 'object') throw new ConfigSyntaxError('the top level is not an object');
  return root;
}

/** Claude Code's config grows to megabytes, and the built-in parser is many times faster than building a tree. */
function parsePlain(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Of a key that stands twice the last counts, as in `JSON.parse`. */
function childOf({ children }: Node, key: string | number): Node | undefined {
  if (typeof key === 'number') return children?.[key];
  return children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** The deepest node on `path` that exists, and the keys left over. */
function descend(node: Node, path: KeyPath): { node: Node; missing: KeyPath } {
  const [key, ...rest] = path;
  const child = key === undefined ? undefined : childOf(node, key);
  return child ? descend(child, rest) : { node, missing: path };
}

const stepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, stepOf(text)).replaceAll('\n', newlineOf(text) + indent);
}

/** The end of the line, if only a comment follows `offset` on it. */
function freeLineEnd(text: string, offset: number): number | undefined {
  const rest = /^[ \t]*(\/\/[^\r\n]*)?(?=\r?\n)/.exec(text.slice(offset))?.[0];
  return rest === undefined ? undefined : offset + rest.length;
}

/** The offset of the comma that follows `member`, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const gap = /^(?:\s|\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/.exec(text.slice(endOf(member)));
  return gap ? endOf(member) + gap[0].length - 1 : undefined;
}

/** A new key goes first, so that no existing line needs a comma and the edit only adds lines. */
function insertFirst(text: string, container: Node, label: string, value: unknown): string {
  const [first] = container.children ?? [];
  const inside = container.offset + 1;
  const lineEnd = freeLineEnd(text, inside);
  if (first && lineEnd === undefined) return splice(text, inside, inside, `${label}${JSON.stringify(value)},`);
  const [newline, outer] = [newlineOf(text), indentAt(text, container.offset)];
  const indent = first ? indentAt(text, first.offset) : outer + stepOf(text);
  const closing = first ? ',' : lineEnd === undefined ? newline + outer : '';
  const at = lineEnd ?? inside;
  return splice(text, at, at, newline + indent + label + render(text, value, indent) + closing);
}

/** A new item goes last, because Codex remembers approved hooks by their position. */
function insertAfter(text: string, last: Node, value: unknown): string {
  const comma = commaAfter(text, last);
  const lineEnd = freeLineEnd(text, comma === undefined ? endOf(last) : comma + 1);
  if (lineEnd === undefined) {
    const at = comma === undefined ? endOf(last) : comma + 1;
    return splice(text, at, at, comma === undefined ? `,${JSON.stringify(value)}` : `${JSON.stringify(value)},`);
  }
  const indent = indentAt(text, last.offset);
  const item = newlineOf(text) + indent + render(text, value, indent);
  if (comma !== undefined) return splice(text, lineEnd, lineEnd, `${item},`);
  return splice(splice(text, lineEnd, lineEnd, item), endOf(last), endOf(last), ',');
}

function setValue(text: string, root: Node | undefined, path: KeyPath, value: unknown): string {
  if (!root) return appendLines(text, JSON.stringify(nest(path, value), null, 2), 1);
  const { node, missing } = descend(root, path);
  const [key, ...rest] = missing;
  if (key === undefined || node.type === 'null') {
    return splice(text, node.offset, endOf(node), render(text, nest(missing, value), indentAt(text, node.offset)));
  }
  if (typeof key === 'string') return insertFirst(text, node, `${JSON.stringify(key)}: `, nest(rest, value));
  const last = node.children?.at(-1);
  return last ? insertAfter(text, last, nest(rest, value)) : insertFirst(text, node, '', nest(rest, value));
}

function removeMember(text: string, member: Node, container: Node): string {
  const [start, end] = [member.offset, endOf(member)];
  const [opening, closing] = [container.offset + 1, endOf(container) - 1];
  if (/^\s*,?\s*$/.test(text.slice(opening, start) + text.slice(end, closing))) return splice(text, opening, closing);

  const previous = container.children?.at(-2);
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const ownsItsLines = /^,?\r?\n/.test(text.slice(end, end + 3));
  const lineBreak = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - 200), start));
  const cuts: [number, number][] = [[start - ((ownsItsLines && lineBreak?.[0].length) || 0), end]];
  if (comma !== undefined) cuts.push([comma, comma + 1]);
  return cuts.toSorted(([a], [b]) => b - a).reduce((edited, [from, to]) => splice(edited, from, to), text);
}

function countComments(text: string): number {
  let count = 0;
  visit(text, { onComment: () => void count++ });
  return count;
}

export function jsonEditor(dialect: Dialect): Editor {
  function remove(text: string, path: KeyPath): string {
    const root = parseRoot(text, dialect);
    const found = root && descend(root, path);
    const parent = found?.missing.length === 0 ? found.node.parent : undefined;
    if (!found || !parent) return text;
    if (parent.type === 'array') return removeMember(text, found.node, parent);
    if (!parent.parent) return text;
    const edited = removeMember(text, parent, parent.parent);
    const twins = parent.parent.children?.filter(({ children }) => children?.[0]?.value === path.at(-1)) ?? [];
    return twins.length > 1 ? remove(edited, path) : edited;
  }
  return {
    parse(text) {
      const plain = parsePlain(text);
      if (isTable(plain)) return plain;
      const root = parseRoot(text, dialect);
      return root ? structuredClone(getNodeValue(root)) : {};
    },
    set: (text, path, value) => setValue(text, parseRoot(text, dialect), path, value),
    remove,
    countComments,
  };
}
