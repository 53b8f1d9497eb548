import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { messageOf } from '@shared/errors';
import { ConfigSyntaxError, type Editor, isTable, type KeyPath, nest, type Table } from './editor';
import { appendLines, blankingBom, cutLines, lineEnd, newlineOf, splice } from './text';

interface Member {
  path: KeyPath;
  node: AST.TOMLTable | AST.TOMLKeyValue;
}

function parseProgram(text: string): AST.TOMLProgram {
  try {
    return parseTOML(blankingBom(text), { tomlVersion: '1.1' });
  } catch (error) {
    const { lineNumber } = error as { lineNumber?: number };
    if (lineNumber === undefined) throw error;
    throw new ConfigSyntaxError(`${messageOf(error).toLowerCase()} at line ${lineNumber}`);
  }
}

function* membersOf(nodes: Member['node'][], prefix: KeyPath = []): Generator<Member> {
  for (const node of nodes) {
    const path = node.type === 'TOMLTable' ? node.resolvedKey : [...prefix, ...getStaticTOMLValue(node.key)];
    yield { path, node };
    if (node.type === 'TOMLTable') yield* membersOf(node.body, path);
    else if (node.value.type === 'TOMLInlineTable') yield* membersOf(node.value.body, path);
  }
}

const allMembers = (text: string): Member[] => [...membersOf(parseProgram(text).body[0].body)];
const startsWith = (path: KeyPath, prefix: KeyPath): boolean => prefix.every((key, depth) => path[depth] === key);

// A JSON string is also a TOML string, with its backslashes escaped.
const renderKey = (key: string | number): string => (/^[\w-]+$/.test(`${key}`) ? `${key}` : JSON.stringify(key));
const renderPairs = (table: Table): string[] =>
  Object.entries(table).map(([key, value]) => `${renderKey(key)} = ${renderValue(value)}`);

function renderValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(', ')}]`;
  return isTable(value) ? `{ ${renderPairs(value).join(', ')} }` : JSON.stringify(value);
}

const renderPath = (path: KeyPath): string => path.map(renderKey).join('.');
const renderTable = (path: KeyPath, table: Table): string =>
  [`[${renderPath(path)}]`, ...renderPairs(table)].join('\n');

function cutMember(text: string, node: Member['node']): string {
  const [start, end] = node.range;
  if (node.parent.type !== 'TOMLInlineTable') return cutLines(text, start, end, node.type === 'TOMLTable' ? 2 : 1);
  const commaAfter = /^\s*, ?/.exec(text.slice(end))?.[0];
  if (commaAfter) return splice(text, start, end + commaAfter.length);
  return splice(text, start - (/,\s*$/.exec(text.slice(0, start))?.[0].length ?? 0), end);
}

function remove(text: string, path: KeyPath): string {
  const member = allMembers(text).find((candidate) => startsWith(candidate.path, path));
  return member ? remove(cutMember(text, member.node), path) : text;
}

/** Adds a pair to the innermost inline table on `path`, if there is one. */
function addInline(text: string, path: KeyPath, value: unknown): string | undefined {
  for (const { path: at, node } of allMembers(text).toReversed()) {
    if (node.type !== 'TOMLKeyValue' || node.value.type !== 'TOMLInlineTable' || !startsWith(path, at)) continue;
    const [first] = node.value.body;
    const pair = renderPairs(nest(path.slice(at.length), value) as Table).join('');
    const offset = first ? first.range[0] : node.value.range[0] + 1;
    return splice(text, offset, offset, first ? `${pair}, ` : pair);
  }
  return undefined;
}

/** Adds a pair on a line of its own, after the others of its table, which may be written with dotted keys. */
function addLine(text: string, path: KeyPath, value: unknown): string {
  const parent = path.slice(0, -1);
  const headerOf = ({ node }: Member): KeyPath => {
    const table = node.type === 'TOMLTable' ? node : node.parent;
    return table.type === 'TOMLTable' ? table.resolvedKey : [];
  };
  const last = allMembers(text).findLast(
    (member) =>
      member.node.parent.type !== 'TOMLInlineTable' &&
      startsWith(member.path, parent) &&
      startsWith(parent, headerOf(member)),
  );
  if (!last) return appendLines(text, renderTable(parent, nest(path.slice(-1), value) as Table));
  const at = lineEnd(text, last.node.range[1]);
  return splice(
    text,
    at,
    at,
    `${newlineOf(text)}${renderPath(path.slice(headerOf(last).length))} = ${renderValue(value)}`,
  );
}

function set(original: string, path: KeyPath, value: unknown): string {
  const [own, ...others] = allMembers(original).filter((member) => startsWith(member.path, path));
  const isPair = own?.node.type === 'TOMLKeyValue' && own.path.length === path.length;
  if (isPair) return splice(original, ...(own.node as AST.TOMLKeyValue).value.range, renderValue(value));
  const isOneTable = own?.node.type === 'TOMLTable' && others.every(({ node }) => node.type !== 'TOMLTable');
  if (isOneTable && isTable(value)) {
    return splice(original, ...own.node.range, renderTable(path, value).replaceAll('\n', newlineOf(original)));
  }
  const text = remove(original, path);
  // An inline table is closed: a later header that adds to it stops the whole file from loading.
  return (
    addInline(text, path, value) ??
    (isTable(value) ? appendLines(text, renderTable(path, value)) : addLine(text, path, value))
  );
}

export const tomlEditor: Editor = {
  parse: (text) => structuredClone(getStaticTOMLValue(parseProgram(text))),
  set,
  remove,
  countComments: (text) => parseProgram(text).comments.length,
};
