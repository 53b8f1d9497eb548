import { isDeepStrictEqual } from 'node:util';
import { ConfigSyntaxError, type Editor, isTable, type KeyPath, type Table, valueAt } from './editor';
import { jsonEditor } from './json';
import { tomlEditor } from './toml';
import { yamlEditor } from './yaml';

export const EDITORS = {
  json: jsonEditor({ comments: false, trailingCommas: false }),
  'json-with-comments': jsonEditor({ comments: true, trailingCommas: false }),
  jsonc: jsonEditor({ comments: true, trailingCommas: true }),
  toml: tomlEditor,
  yaml: yamlEditor,
};

export type Format = keyof typeof EDITORS;

const isEmpty = (value: unknown): boolean =>
  value === null || ((isTable(value) || Array.isArray(value)) && Object.keys(value).length === 0);

/** `value` without what is at `path`, nor the containers that this leaves empty. */
function apartFrom(value: unknown, [key, ...rest]: KeyPath): unknown {
  if (key === undefined || typeof value !== 'object' || value === null) return undefined;
  const members = Object.entries(value).flatMap(([name, member]) => {
    const kept = name === `${key}` ? apartFrom(member, rest) : member;
    return kept === undefined ? [] : [[name, kept]];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

/** An edit is parsed again before anyone trusts it: the one value must have changed, and no other. */
function checked(editor: Editor, before: Table, text: string, path: KeyPath, value: unknown): string {
  const after = editor.parse(text);
  const othersStay = isDeepStrictEqual(apartFrom(after, path), apartFrom(before, path));
  if (othersStay && isDeepStrictEqual(valueAt(after, path), value)) return text;
  throw new ConfigSyntaxError(`"${path.join('.')}" is written in a way that cannot be edited safely`);
}

/** Whether removing the value at `path` would take a comment with it. */
export function holdsComments(editor: Editor, text: string, path: KeyPath): boolean {
  return editor.countComments(editor.remove(text, path)) < editor.countComments(text);
}

export function setValue(editor: Editor, text: string, path: KeyPath, value: unknown): string {
  const before = editor.parse(text);
  if (isDeepStrictEqual(valueAt(before, path), value)) return text;
  return checked(editor, before, editor.set(text, path, value), path, value);
}

/** Like `setValue`, but key by key where a table is already there, so that the comments in it stay. */
export function updateValue(editor: Editor, text: string, path: KeyPath, value: unknown): string {
  const before = editor.parse(text);
  const existing = valueAt(before, path);
  if (!isTable(existing) || !isTable(value)) return setValue(editor, text, path, value);
  const updated = Object.keys(value).reduce(
    (edited, key) => updateValue(editor, edited, [...path, key], value[key]),
    text,
  );
  const dropped = Object.keys(existing).filter((key) => !(key in value));
  return dropped.reduce((edited, key) => removeValue(editor, edited, [...path, key], before), updated);
}

/** Removes a value, then each container around it that holds nothing, not even a comment, and that `original` lacked. */
export function removeValue(editor: Editor, text: string, path: KeyPath, original: Table): string {
  const before = editor.parse(text);
  if (valueAt(before, path) === undefined) return text;
  const [parent, last] = [path.slice(0, -1), path.at(-1)];
  const edited = editor.remove(text, path);
  // Later items move up, so for a list it is the list that is compared.
  const siblings = typeof last === 'number' && (valueAt(before, parent) as unknown[]).toSpliced(last, 1);
  checked(editor, before, edited, siblings ? parent : path, siblings || undefined);
  const isOurs = parent.length > 0 && valueAt(original, parent) === undefined;
  const isPrunable = isOurs && isEmpty(valueAt(editor.parse(edited), parent));
  return isPrunable && !holdsComments(editor, edited, parent) ? removeValue(editor, edited, parent, original) : edited;
}
