/** About 15,000 tokens, which is below the size at which clients refuse or cut a tool's answer. */
export const MAX_REPLY_LENGTH = 60_000;

/** The first of `items` whose JSON fits in `budget`, and at least one. */
export function fitting<Item>(items: Iterable<Item>, budget = MAX_REPLY_LENGTH): Item[] {
  const kept: Item[] = [];
  let used = 0;
  for (const item of items) {
    if ((used += JSON.stringify(item).length + 1) > budget && kept.length > 0) break;
    kept.push(item);
  }
  return kept;
}
