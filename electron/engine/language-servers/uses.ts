import { isAbsolute } from 'node:path';
import { ResponseError } from 'vscode-languageserver-protocol';
import { SourceText } from '@/code-index/language-kit/source-text';
import { kindredExtensions, languageOf } from '@/code-index/languages';
import { giveWay } from '@/platform/processes/give-way';
import { listProject } from '@/platform/project-files';
import { excerpt } from '@/platform/text/excerpt';
import { filesWithWords, onlyExtensions, wholeWord } from '@/platform/text/whole-word';
import { SKIP_GENERATED } from './disk-changes';
import { Document } from './document';
import type { LanguageServer } from './language-server';
import { definitionsOf, inTurns, placeId, placeOfAnchor, referencesTo } from './locate';
import { overridesOf } from './overrides';
import type { Anchor, Place, Uses } from './requests';

const MAX_FILES = 2000;

export async function filesHolding(root: string, names: string[], extensions: string[]) {
  const args = [...filesWithWords(names), ...onlyExtensions(extensions), ...SKIP_GENERATED];
  const { paths, cutShort, problems } = await listProject(root, { args });
  return { paths: paths.sort(), isWhole: !cutShort && problems.length === 0 };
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
  const [direct, declared] = await Promise.all([
    referencesTo(server, start, signal),
    definitionsOf(server, start, signal),
  ]);
  const listed = [...direct];
  const family = { name: anchor.name, declared: [start, ...declared], paths: documents.map(({ path }) => path) };
  const overrides = server.launch.ignoresOverrides ? await overridesOf(server, family, signal) : [];
  for (const place of overrides)
    listed.push(place, ...(isAbsolute(place.path) ? [] : await referencesTo(server, place, signal)));
  const { trouble } = server.process;
  const uses: Uses = { certain: [...listed], unresolved: await placesInCode(kindred, anchor.name), namesakes: [] };
  if (!isWhole) uses.gap = 'Not every file could be searched.';
  if (documents.length < own.length)
    uses.gap = `${own.length - documents.length} files that hold the name were not read: there are over ${MAX_FILES}, or they are too large.`;
  if (listed.length === 0 && declared.length === 0)
    throw new ResponseError(
      0,
      `It does not know ${anchor.name} there. ${trouble ?? 'The build may leave that code out.'}`,
    );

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
  if (trouble && uses.unresolved.length > 0) uses.trouble = `The server reports: ${excerpt(trouble, 300)}`;
  return { uses, start, declared: [...declared, ...overrides], unlisted: [...overrides, ...unlisted] };
}
