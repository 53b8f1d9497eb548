import type { LanguageServer } from './language-server';
import type { Anchor, Place, Uses } from './requests';
import { definitionsOf, inTurns } from './uses';

const lineOf = ({ path, line }: Pick<Place, 'path' | 'line'>): string => `${line}:${path}`;

/** Servers list a method's whole family as its references. This keeps as certain those that mean the method itself. */
export async function withRelatedApart(
  server: LanguageServer,
  { path, methodLines }: Anchor,
  { uses, start }: { uses: Uses; start: Place },
  signal: AbortSignal,
): Promise<Uses> {
  if (!methodLines || uses.gap) return uses;
  const own = new Set(methodLines.map((line) => lineOf({ path, line })));
  // In C++ a declaration and its definition lead to each other.
  for (const twin of await definitionsOf(server, start, signal)) {
    if (!server.isOpen(twin.path)) continue;
    if ((await definitionsOf(server, twin, signal)).some((place) => own.has(lineOf(place)))) own.add(lineOf(twin));
  }
  const related = new Set<Place>();
  await inTurns(uses.certain, async (place) => {
    if (own.has(lineOf(place)) || !server.isOpen(place.path)) return;
    const meanings = await definitionsOf(server, place, signal);
    if (meanings.length > 0 && !meanings.some((meaning) => own.has(lineOf(meaning)))) related.add(place);
  });
  return { ...uses, certain: uses.certain.filter((place) => !related.has(place)), related: [...related] };
}
