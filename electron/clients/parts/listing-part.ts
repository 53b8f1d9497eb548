import type { ClientDescription } from '../common/client-description';
import { EDITORS, removeValue, setValue } from '../editors/documents';
import { listAt } from '../editors/editor';
import type { Part } from './part';
import { unlessHollow } from './required-values';

/** The name of our instructions file among those that a client's config lists under `key`. */
export function listingPart(
  { format, required }: ClientDescription,
  path: string,
  key: string,
  item: string,
): Part<true> {
  const editor = EDITORS[format];

  const itemsIn = (text: string): unknown[] => listAt(editor.parse(text), [key]);

  return {
    path,
    name: `item in ${key}`,
    key,
    read: (text) => itemsIn(text).includes(item) || undefined,
    write: (text) => setValue(editor, text, [key, itemsIn(text).length], item),
    remove(text, original) {
      const rest = removeValue(editor, text, [key, itemsIn(text).indexOf(item)], editor.parse(original));
      return unlessHollow(rest, original, required);
    },
  };
}
