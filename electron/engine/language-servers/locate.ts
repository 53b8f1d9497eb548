import { type Location, type LocationLink, ResponseError } from 'vscode-languageserver-protocol';
import { DeckhandError } from '@shared/errors';
import { wholeWord } from '@/platform/text/whole-word';
import type { LanguageServer } from './language-server';
import type { Anchor, Place } from './requests';

const AT_ONCE = 8;

export const placeId = ({ path, line, column }: Place): string => `${line}:${column}:${path}`;

/** Keeps the server busy, but not so flooded that it cannot be stopped at the deadline. */
export async function inTurns(places: Place[], work: (place: Place) => Promise<void>): Promise<void> {
  const pending = places.values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const place of pending) await work(place);
    }),
  );
}

export async function placeOfAnchor(server: LanguageServer, { path, line, name, nth }: Anchor, signal: AbortSignal) {
  const [document] = await server.openAll([path], signal);
  const [start, end] = [0, Infinity].map((character) => document?.offsetAt({ line: line - 1, character }));
  const match = [...(document?.text.slice(start, end).matchAll(wholeWord(name)) ?? [])][nth];
  if (match) return { path, line, column: match.index + 1 };
  throw new DeckhandError('file_changed', `${path} changed during this call.`, 'Repeat the call.');
}

export async function locate(
  server: LanguageServer,
  method: 'definition' | 'implementation' | 'references',
  place: Place,
  signal: AbortSignal,
): Promise<Place[]> {
  const parameters = { ...server.at(place), ...(method === 'references' && { context: { includeDeclaration: true } }) };
  type Found = Location | (Location | LocationLink)[] | null;
  const found = await server.process.request<Found>(`textDocument/${method}`, parameters, signal);
  const places = [found ?? []].flat().map((each) => {
    const [uri, { start }] = 'uri' in each ? [each.uri, each.range] : [each.targetUri, each.targetSelectionRange];
    return server.placeOf(uri, start);
  });
  return [...new Map(places.map((each) => [placeId(each), each])).values()];
}

/** Keeps each answer until a file changes, so that a next page, or a call that ran out of time, goes on from there. */
const remembering =
  (method: Parameters<typeof locate>[1]) =>
  async (server: LanguageServer, place: Place, signal: AbortSignal): Promise<Place[]> => {
    const key = `${method}:${placeId(place)}`;
    const places =
      server.answers.get(key) ??
      (await locate(server, method, place, signal).catch((error: unknown) => {
        if (error instanceof ResponseError && method !== 'references') return [];
        throw error;
      }));
    server.answers.set(key, places);
    return places;
  };

export const referencesTo = remembering('references');
/** Empty if the server cannot tell. */
export const definitionsOf = remembering('definition');
export const implementationsOf = remembering('implementation');
