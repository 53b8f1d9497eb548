import { isDeepStrictEqual } from 'node:util';
import { parseDocument, stringify } from 'yaml';
import { ENTRY_NAME } from '../common/launch';
import { EDITORS } from '../editors/documents';
import { isTable, type Table, listAt } from '../editors/editor';
import { newlineOf } from '../editors/text';
import type { Part } from './part';

const { yaml } = EDITORS;
const STYLE = { lineWidth: 0 };

/** Our MCP server in a YAML file that we made, as one item of a list. The user may have added servers and comments. */
export function listedEntryPart(path: string, key: string, header: Table): Part {
  const itemsIn = (text: string): unknown[] => listAt(yaml.parse(text), [key]);

  /** The user may also have renamed it. */
  function indexIn(text: string): number {
    const items = itemsIn(text);
    const named = items.findIndex((item) => isTable(item) && item.name === ENTRY_NAME);
    return named >= 0 ? named : items.findIndex((item) => /deckhand\.cjs|DECKHAND_TOKEN/.test(JSON.stringify(item)));
  }

  function edit(text: string, change: (document: ReturnType<typeof parseDocument>) => void): string {
    const document = parseDocument(text);
    change(document);
    return document.toString(STYLE).replaceAll('\n', newlineOf(text));
  }

  const read = (text: string): unknown => itemsIn(text)[indexIn(text)];
  return {
    path,
    name: `entry in ${key}`,
    key,
    read,
    write(text, value) {
      if (!text.trim()) return stringify({ ...header, [key]: [value] }, STYLE);
      const [index, existing, entry] = [indexIn(text), read(text), value as Table];
      return edit(text, (document) => {
        for (const [name, fixed] of Object.entries(header)) if (!document.has(name)) document.set(name, fixed);
        if (itemsIn(text).length === 0) return document.set(key, [entry]);
        if (!isTable(existing)) return document.addIn([key], entry);
        for (const name of Object.keys({ ...existing, ...entry })) {
          if (!(name in entry)) document.deleteIn([key, index, name]);
          else if (!isDeepStrictEqual(existing[name], entry[name])) document.setIn([key, index, name], entry[name]);
        }
      });
    },
    remove(text) {
      const rest = edit(text, (document) => document.deleteIn([key, indexIn(text)]));
      const isHollow = isDeepStrictEqual(yaml.parse(rest), { ...header, [key]: [] }) && yaml.countComments(rest) === 0;
      return isHollow ? '' : rest;
    },
  };
}
