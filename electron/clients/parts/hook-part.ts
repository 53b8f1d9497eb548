import type { HookFile } from '../common/hooks-description';
import { isHookCommand } from '../common/launch';
import { EDITORS, holdsComments, removeValue, setValue, updateValue } from '../editors/documents';
import { isTable, type KeyPath, type Table, listAt } from '../editors/editor';
import type { Part } from './part';
import { unlessHollow, withRequired } from './required-values';

interface Found {
  handler: Table;
  at: KeyPath;
  /** What goes on removal: the handler's group too, unless the user has added to it. */
  owned: KeyPath;
}

/** Our handler among the user's own for one event. */
export function hookPart(clientId: string, file: HookFile, path: string, event: string): Part<Table> {
  const editor = EDITORS[file.format];
  const list = ['hooks', event];
  const isOurs = (handler: unknown): handler is Table =>
    isTable(handler) && Object.values(handler).some((line) => isHookCommand(line, clientId));

  const itemsIn = (text: string): unknown[] => listAt(editor.parse(text), list);

  function find(text: string): Found | undefined {
    for (const [index, item] of itemsIn(text).entries()) {
      const place = [...list, index];
      if (isOurs(item)) return { handler: item, at: place, owned: place };
      const group: unknown[] = isTable(item) && Array.isArray(item.hooks) ? item.hooks : [];
      const handler = group.find(isOurs);
      const at = [...place, 'hooks', group.indexOf(handler)];
      if (handler) return { handler, at, owned: group.length === 1 ? place : at };
    }
    return undefined;
  }

  function remove(text: string, original: string): string {
    const found = find(text);
    if (!found) return unlessHollow(text, original, file.required);
    const alone = removeValue(editor, text, found.at, editor.parse(text));
    const keepsGroup = found.at !== found.owned && holdsComments(editor, alone, found.owned);
    return remove(keepsGroup ? alone : removeValue(editor, text, found.owned, editor.parse(original)), original);
  }

  return {
    path,
    name: `${event} hook of ${clientId}`,
    key: 'hooks',
    read: (text) => find(text)?.handler,
    write(text, handler) {
      const found = find(text);
      if (found) return updateValue(editor, text, found.at, handler);
      const item = file.grouped ? { hooks: [handler] } : handler;
      return withRequired(editor, setValue(editor, text, [...list, itemsIn(text).length], item), file.required);
    },
    remove,
  };
}
