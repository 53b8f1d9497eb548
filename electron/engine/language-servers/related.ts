import { isAbsolute } from 'node:path';
import type { LanguageServer } from './language-server';
import { definitionsOf, implementationsOf, inTurns } from './locate';
import type { Anchor, Place, Uses } from './requests';

const lineOf = ({ path, line }: Pick<Place, 'path' | 'line'>): string => `${line}:${path}`;

/** Servers list a method's whole family as its references. This keeps as certain those that mean the method itself. */
export async function withRelatedApart(
  server: LanguageServer,
  { path, methodLines }: Anchor,
  uses: Uses,
  signal: AbortSignal,
): Promise<Uses> {
  if (!methodLines || uses.gap) return uses;
  const own = new Set(methodLines.map((line) => lineOf({ path, line })));
  const hasOwn = (places: Place[]): boolean => places.some((place) => own.has(lineOf(place)));

  async function isOwn(place: Place): Promise<boolean> {
    if (hasOwn([place])) return true;
    if (!server.isOpen(place.path)) return !isAbsolute(place.path);
    const meanings = await definitionsOf(server, place, signal);
    const [meaning] = meanings;
    if (!meaning || hasOwn(meanings)) return true;
    if (!server.isOpen(meaning.path)) return false;
    // A use can lead to an overload's signature or to a prototype, and that to the method.
    if (hasOwn(await definitionsOf(server, meaning, signal))) return true;
    if (!server.launch.namesOneOfUnion || lineOf(meaning) === lineOf(place)) return false;
    // What can run the method, though the declaration that it names is not above it, is a call on a union.
    return (
      !hasOwn(await implementationsOf(server, meaning, signal)) &&
      hasOwn(await implementationsOf(server, place, signal))
    );
  }
  const related = new Set<Place>();
  await inTurns(uses.certain, async (place) => void ((await isOwn(place)) || related.add(place)));
  return { ...uses, certain: uses.certain.filter((place) => !related.has(place)), related: [...related] };
}
