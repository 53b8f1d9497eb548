import { posix } from 'node:path';
import { DeckhandError } from '@shared/errors';
import type { SessionRow } from '@/history/sessions/rows';

/** Those of `items` that are one of `files` or lie under one. A name that matches nothing is an error. */
export function selectFiles<Item extends { path: string }>(
  session: SessionRow,
  items: Item[],
  files: string[] | undefined,
): Item[] {
  if (!files) return items;
  const wanted = new Map(files.map((file) => [posix.normalize(`${file}/`).slice(0, -1), file]));
  const unmatched = new Set(wanted.keys());
  const selected = items.filter(({ path }) => {
    const names = ['.', ...path.split('/').map((_, index, steps) => steps.slice(0, index + 1).join('/'))];
    for (const name of names) unmatched.delete(name);
    return names.some((name) => wanted.has(name));
  });
  const [missing] = unmatched;
  if (missing === undefined) return selected;
  throw new DeckhandError(
    'not_in_session',
    `No change of ${wanted.get(missing)} is kept for session ${session.id} in those turns.`,
    `\`deckhand sessions diff ${session.id}\` shows its files.`,
  );
}
