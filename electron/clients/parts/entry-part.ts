import type { ClientDescription } from '../common/client-description';
import { ENTRY_NAME } from '../common/launch';
import { EDITORS, removeValue, updateValue } from '../editors/documents';
import { isTable, valueAt } from '../editors/editor';
import { listedEntryPart } from './listed-entry-part';
import type { Part } from './part';
import { unlessHollow, withRequired } from './required-values';

/** Our MCP server in a client's config. */
export function entryPart(client: ClientDescription, path: string): Part {
  const { format, serversKey, ownFileHeader, required, restoreEntry } = client;
  if (ownFileHeader) return listedEntryPart(path, serversKey, ownFileHeader);
  const editor = EDITORS[format];
  const keys = [serversKey, ENTRY_NAME];
  return {
    path,
    name: `entry in ${serversKey}`,
    key: serversKey,
    read(text) {
      const entry = valueAt(editor.parse(text), keys);
      return restoreEntry && isTable(entry) ? restoreEntry(entry) : entry;
    },
    write: (text, entry) => withRequired(editor, updateValue(editor, text, keys, entry), required),
    remove: (text, original) =>
      unlessHollow(removeValue(editor, text, keys, editor.parse(original)), original, required),
  };
}
