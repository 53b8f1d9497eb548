import { type Location, type LocationLink, ResponseError } from 'vscode-languageserver-protocol';
import { DeckhandError } from '@shared/errors';
import { SourceText } from '@/code-index/language-kit/source-text';
import { kindredExtensions, languageOf } from '@/code-index/languages';
import { giveWay } from '@/platform/processes/give-way';
import { listProject } from '@/platform/project-files';
import { filesWithWords, onlyExtensions, wholeWord } from '@/platform/text/whole-word';
import { SKIP_GENERATED } from './disk-changes';
import { Document } from './document';
import type { LanguageServer } from './language-server';
import type { Anchor, Place, Uses } from './requests';

const MAX_FILES = 2000;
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

export async function filesHolding(root: string, names: string[], extensions: string[]) {
  const args = [...filesWithWords(names), ...onlyExtensions(extensions), ...SKIP_GENERATED];
  const { paths, cutShort, problems } = await listProject(root, { args });
  return { paths: paths.sort(), isWhole: !cutShort && problems.length === 0 };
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

/** Empty if the server cannot tell. */
export async function definitionsOf(server: LanguageServer, place: Place, signal: AbortSignal): Promise<Place[]> {
  const places =
    server.definitions.get(placeId(place)) ??
    (await locate(server, 'definition', place, signal).catch((error: unknown) => {
      if (error instanceof ResponseError) return [];
      throw error;
    }));
  server.definitions.set(placeId(place), places);
  return places;
}

async function placesInCode(documents: Document[], name: string): Promise<Place[]> {
  const [places, pattern]: [Place[], RegExp] = [[], wholeWord(name)];
  for (const document of documents) {
    await giveWay();
    const { path, text } = document;
    const lexer = languageOf(path)?.lexer;
    for (const { index } of lexer ? new SourceText(path, text, lexer).find(pattern) : text.matchAll(pattern)) {
      const { line, character } = document.positionAt(index);
      places.push({ path, line: line + 1, column: character + 1 });
    }
  }
  return places;
}

/**
 * A server's list of references leaves out, unannounced, what it has not loaded or cannot infer. So each other place
 * where the name stands is looked up too, and counts as unresolved unless the server says what it means.
 */
export async function usesOf(server: LanguageServer, anchor: Anchor, signal: AbortSignal) {
  const extensions = [...Object.keys(server.launch.documentIds), ...kindredExtensions(anchor.path)];
  const { paths, isWhole } = await filesHolding(server.root, [anchor.name], extensions);
  const own = paths.filter((path) => server.reads(path));
  const documents = await server.openAll(own.slice(0, MAX_FILES), signal);
  const kindred = paths.flatMap((path) => (server.reads(path) ? [] : (Document.read(server.root, path) ?? [])));
  const start = await placeOfAnchor(server, anchor, signal);
  const [listed, declared] = await Promise.all([
    locate(server, 'references', start, signal),
    definitionsOf(server, start, signal),
  ]);
  const uses: Uses = { certain: [...listed], unresolved: await placesInCode(kindred, anchor.name), namesakes: [] };
  if (!isWhole) uses.gap = 'Not every file could be searched.';
  if (documents.length < own.length)
    uses.gap = `${own.length - documents.length} files that hold the name were not read: there are over ${MAX_FILES}, or they are too large.`;
  if (listed.length === 0 && declared.length === 0)
    throw new ResponseError(0, `It does not know ${anchor.name} there.`);

  const known = new Set(listed.map(placeId));
  const declarations = new Set(declared.map(placeId));
  const unlisted: Place[] = [];
  const others = (await placesInCode(documents, anchor.name)).filter((place) => !known.has(placeId(place)));
  await inTurns(others, async (place) => {
    const meanings = await definitionsOf(server, place, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      uses.gap = 'The server ran out of time. Call again to go on.';
      return [];
    });
    if (meanings.some((meaning) => declarations.has(placeId(meaning)))) unlisted.push(place);
    else (meanings.length > 0 ? uses.namesakes : uses.unresolved).push(place);
  });
  uses.certain.push(...unlisted);
  return { uses, start, unlisted };
}
