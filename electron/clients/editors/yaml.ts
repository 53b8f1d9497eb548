import {
  CST,
  type Document,
  isMap,
  isScalar,
  Lexer,
  type Pair,
  type ParsedNode,
  parseDocument,
  stringify,
  type YAMLMap,
} from 'yaml';
import { messageOf } from '@shared/errors';
import { ConfigSyntaxError, type Editor, type KeyPath, nest, type Table } from './editor';
import { appendLines, cutLines, lineEnd, lineStart, newlineOf, splice } from './text';

type Member = Pair<ParsedNode, ParsedNode | null>;

function parseYaml(text: string): Document.Parsed {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new ConfigSyntaxError(error.message.replace(/:?\n[^]*/, ''));
  if (!isMap(document.contents) && valueOf(document) !== null)
    throw new ConfigSyntaxError('the top level is not an object');
  return document;
}

/** Only this step finds an alias that has no anchor. */
function valueOf(document: Document): Table | null {
  try {
    return document.toJS();
  } catch (error) {
    throw error instanceof ReferenceError ? new ConfigSyntaxError(messageOf(error)) : error;
  }
}

/** The deepest member on `path` that exists, the map that holds it, and the keys left over. */
function descend(map: YAMLMap.Parsed, path: KeyPath): { map: YAMLMap.Parsed; member?: Member; missing: KeyPath } {
  const [first, ...rest] = path;
  const member = map.items.find(({ key }) => isScalar(key) && key.value === first);
  if (!member) return { map, missing: path };
  return rest.length > 0 && isMap(member.value) ? descend(member.value, rest) : { map, member, missing: rest };
}

/** Where a node's own text ends, short of the comments and blank lines that follow it. */
function endOf(text: string, { key, value }: Member): number {
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  return last ? endOf(text, last) : text.slice(0, (value ?? key).range[1]).trimEnd().length;
}

const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);
const stepOf = (text: string): number => /^( +)[\w"']/m.exec(text)?.[1]?.length ?? 2;

function renderBlock(text: string, value: unknown, column: number): string {
  const lines = stringify(value, { indent: stepOf(text), lineWidth: 0 }).trimEnd();
  return lines.replace(/^/gm, ' '.repeat(column));
}

function insertLines(text: string, offset: number, lines: string): string {
  const at = lineEnd(text, offset);
  return splice(text, at, at, `\n${lines}`.replaceAll('\n', newlineOf(text)));
}

function insertMember(text: string, map: YAMLMap.Parsed, members: unknown): string {
  const last = map.items.at(-1);
  if (last && !map.flow) {
    return insertLines(text, endOf(text, last), renderBlock(text, members, columnOf(text, last.key.range[0])));
  }
  const inside = map.range[0] + 1;
  return splice(text, inside, inside, JSON.stringify(members).slice(1, -1) + (last ? ',' : ''));
}

function set(text: string, path: KeyPath, value: unknown): string {
  const { contents } = parseYaml(text);
  if (!isMap(contents)) return appendLines(text, renderBlock(text, nest(path, value), 0), 1);
  const { map, member, missing } = descend(contents, path);
  if (!member) return insertMember(text, map, nest(missing, value));

  const [start, end] = [member.key.range[0], endOf(text, member)];
  if (map.flow) return splice(text, member.key.range[1], end, `: ${JSON.stringify(nest(missing, value))}`);
  const column = columnOf(text, start);
  const replacement = { [String(member.key.toJSON())]: nest(missing, value) };
  const isBlank = isScalar(member.value) && member.value.source === '';
  if (isBlank) return insertLines(text, start, renderBlock(text, nest(missing, value), column + stepOf(text)));
  return splice(text, start, end, renderBlock(text, replacement, column).trimStart().replaceAll('\n', newlineOf(text)));
}

function remove(text: string, path: KeyPath): string {
  const { contents } = parseYaml(text);
  const found = isMap(contents) ? descend(contents, path) : undefined;
  if (!found?.member || found.missing.length > 0) return text;
  const [start, end] = [found.member.key.range[0], endOf(text, found.member)];
  if (!found.map.flow) return cutLines(text, start, Math.max(start, end), 1);
  return splice(text, start, end + (/^\s*,/.exec(text.slice(end))?.[0].length ?? 0));
}

export const yamlEditor: Editor = {
  parse: (text) => valueOf(parseYaml(text)) ?? {},
  set,
  remove,
  countComments: (text) => [...new Lexer().lex(text)].filter((token) => CST.tokenType(token) === 'comment').length,
};
