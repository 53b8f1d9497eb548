import type { ClientDescription } from '../client-description';
import { EDITORS, removeValue, updateValue } from '../editors/documents';
import { isTable, valueAt } from '../editors/editor';
import { ENTRY_NAME } from '../launch';
import { listedEntryPart } from './listed-entry-part';
import type { Part } from './part';
import { unlessHollow, withRequired } from './required-values';

/** Cline reads either shape, and nests the command under `transport` when it takes over older settings. */
function flattened(entry: unknown): unknown {
  if (!isTable(entry)) return entry;
  const { transport, ...rest } = entry;
  return isTable(transport) ? { ...rest, ...transport } : entry;
}

/** Our MCP server in a client's config. */
export function entryPart({ format, serversKey, ownFileHeader, required }: ClientDescription, path: string): Part {
  if (ownFileHeader) return listedEntryPart(path, serversKey, ownFileHeader);
  const editor = EDITORS[format];
  const keys = [serversKey, ENTRY_NAME];
  return {
    path,
    name: `entry in ${serversKey}`,
    key: serversKey,
    read: (text) => flattened(valueAt(editor.parse(text), keys)),
    write: (text, entry) => withRequired(editor, updateValue(editor, text, keys, entry), required),
    remove: (text, original) =>
      unlessHollow(removeValue(editor, text, keys, editor.parse(original)), original, required),
  };
}
