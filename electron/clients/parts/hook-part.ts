import type { EventDescription, HookFile } from '../common/hooks-description';
import { hookPattern } from '../common/launch';
import { EDITORS, holdsComments, removeValue, setValue, updateValue } from '../editors/documents';
import { isTable, type KeyPath, type Table, listAt } from '../editors/editor';
import type { Part } from './part';
import { unlessHollow, withRequired } from './required-values';

const ANY_OF_OURS = hookPattern('[a-z-]+', '"');

interface Found {
  handler: Table;
  at: KeyPath;
  group?: Table;
  /** What goes on removal: the handler's group too, unless the user has added to it. */
  owned: KeyPath;
}

/** Our handler among the user's own for one event. Its value holds the event's matcher, wherever the file has that. */
export function hookPart(clientId: string, file: HookFile, path: string, event: EventDescription): Part<Table> {
  const editor = EDITORS[file.format];
  const list = ['hooks', event.name];
  const pattern = hookPattern(clientId, '$');
  const isOurs = (handler: unknown): handler is Table =>
    isTable(handler) && Object.values(handler).some((line) => typeof line === 'string' && pattern.test(line));

  const itemsIn = (text: string): unknown[] => listAt(editor.parse(text), list);

  function find(text: string): Found | undefined {
    for (const [index, item] of itemsIn(text).entries()) {
      const place = [...list, index];
      if (isOurs(item)) return { handler: item, at: place, owned: place };
      const group: unknown[] = isTable(item) && Array.isArray(item.hooks) ? item.hooks : [];
      const handler = group.find(isOurs);
      const at = [...place, 'hooks', group.indexOf(handler)];
      if (handler) return { handler, at, group: item as Table, owned: group.length === 1 ? place : at };
    }
    return undefined;
  }

  /** A list that held only another client's hook of ours was never the user's. */
  function usersOwn(original: string): Table {
    const items = itemsIn(original);
    const isBorrowed = items.length > 0 && items.every((item) => ANY_OF_OURS.test(JSON.stringify(item)));
    return isBorrowed ? {} : editor.parse(original);
  }

  function remove(text: string, original: string): string {
    const found = find(text);
    if (!found) return unlessHollow(text, original, file.required);
    const alone = removeValue(editor, text, found.at, editor.parse(text));
    const keepsGroup = found.at !== found.owned && holdsComments(editor, alone, found.owned);
    return remove(keepsGroup ? alone : removeValue(editor, text, found.owned, usersOwn(original)), original);
  }

  function write(text: string, value: Table): string {
    const { matcher, ...handler } = value;
    const found = find(text);
    if (found && !(found.group && event.matcher)) return updateValue(editor, text, found.at, value);
    if (found && found.group?.matcher === matcher) return updateValue(editor, text, found.at, handler);
    // The group's matcher may also be that of the user's own handlers.
    const rest = found ? removeValue(editor, text, found.owned, editor.parse(text)) : text;
    const item = file.grouped ? { ...(matcher !== undefined && { matcher }), hooks: [handler] } : value;
    return withRequired(editor, setValue(editor, rest, [...list, itemsIn(rest).length], item), file.required);
  }

  return {
    path,
    name: `${event.name} hook of ${clientId}`,
    key: 'hooks',
    read(text) {
      const { handler, group } = find(text) ?? {};
      return group && event.matcher ? { ...handler, matcher: group.matcher } : handler;
    },
    write,
    remove,
  };
}
