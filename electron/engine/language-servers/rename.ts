import { isAbsolute } from 'node:path';
import { ResponseError, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver-protocol';
import { DeckhandError } from '@shared/errors';
import { wholeWord } from '@/platform/text/whole-word';
import type { LanguageServer } from './language-server';
import { definitionsOf, placeId } from './locate';
import { checkRename } from './new-errors';
import type { Anchor, FileEdit, Place, Proposal } from './requests';
import { usesOf } from './uses';

const MAX_ATTEMPTS = 3;

const refusal = (reason: string): DeckhandError =>
  new DeckhandError('rename_refused', `${reason} Nothing was changed.`, 'Use find_references and apply_edits.');

/** Gathers a server's edits, in a form that the caller can check against its own reading of each file. */
class Edits {
  readonly files = new Map<string, FileEdit>();

  constructor(private readonly server: LanguageServer) {}

  add({ changes = {}, documentChanges }: WorkspaceEdit): void {
    if (!documentChanges) for (const [uri, edits] of Object.entries(changes)) this.edit(uri, edits);
    for (const change of documentChanges ?? []) {
      if (!('kind' in change)) this.edit(change.textDocument.uri, change.edits as TextEdit[]);
      else if (change.kind === 'rename') this.fileAt(change.oldUri).file.movesTo = this.inside(change.newUri);
      else throw refusal(`The language server wants to ${change.kind} ${this.server.pathOf(change.uri)}.`);
    }
  }

  replace(place: Place, name: string, newText: string): void {
    const { textDocument, position: start } = this.server.at(place);
    const end = { ...start, character: start.character + name.length };
    this.edit(textDocument.uri, [{ range: { start, end }, newText }]);
  }

  covers(place: Place): boolean {
    const at = this.server.open(place.path)?.offsetAt(this.server.at(place).position) ?? -1;
    return this.files.get(place.path)?.edits.some(({ start, end }) => start <= at && at <= end) ?? false;
  }

  /** Where `name` stands in or next to an edit. */
  placesOf(name: string): Place[] {
    return [...this.files.values()].flatMap(({ path, edits }) => {
      const document = this.server.open(path);
      if (!document) return [];
      return [...document.text.matchAll(wholeWord(name))]
        .filter(({ index }) => edits.some(({ start, end }) => start <= index + name.length && index <= end))
        .map(({ index }) => this.server.placeOf(document.uri, document.positionAt(index)));
    });
  }

  private inside(uri: string): string {
    const path = this.server.pathOf(uri);
    if (path === uri || isAbsolute(path)) throw refusal(`The rename leads outside the workspace, to ${path}.`);
    if (path.split('/').includes('node_modules')) throw refusal(`The rename leads into a dependency, to ${path}.`);
    return path;
  }

  private fileAt(uri: string) {
    const named = this.inside(uri);
    const path = [...this.files.values()].find(({ movesTo }) => movesTo === named)?.path ?? named;
    const document = this.server.reads(path) ? this.server.open(path) : undefined;
    if (!document) throw refusal(`The language server wants to change ${path}, which is not one of its source files.`);
    const file = this.files.get(path) ?? { path, hash: document.hash, edits: [] };
    this.files.set(path, file);
    return { document, file };
  }

  private edit(uri: string, edits: TextEdit[]): void {
    const { document, file } = this.fileAt(uri);
    for (const { range, newText } of edits) {
      const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
      const edit = { start, end, old: document.text.slice(start, end), text: newText.replaceAll('\r\n', '\n') };
      const other = file.edits.find((each) => each.start === start || (each.start < end && start < each.end));
      if (!other) file.edits.push(edit);
      else if (other.end !== end || other.text !== edit.text)
        throw refusal(`The language server's edits of ${file.path} overlap.`);
    }
    file.edits.sort((a, b) => a.start - b.start);
  }
}

async function propose(server: LanguageServer, anchor: Anchor, newName: string, signal: AbortSignal) {
  const { uses, start, declared, unlisted } = await usesOf(server, anchor, signal);
  if (uses.gap) return { ...uses, files: [], changed: [] };
  const foreign = declared.find(({ path }) => isAbsolute(path));
  if (foreign) throw refusal(`${anchor.name} gets its name from outside the workspace, in ${foreign.path}.`);
  const edits = new Edits(server);
  async function renameAt(place: Place): Promise<void> {
    const parameters = { ...server.at(place), newName };
    edits.add((await server.process.request<WorkspaceEdit | null>('textDocument/rename', parameters, signal)) ?? {});
  }
  await renameAt(start);
  if (edits.files.size === 0) throw new ResponseError(0, `It cannot rename ${anchor.name}.`);
  // Where the server has kept the old name as an alias, as in `export { sum as total }`, its uses rightly stay.
  const isPlain = [...edits.files.values()].every((file) => file.edits.every(({ text }) => text === newName));
  const meant = new Set(declared.map(placeId));
  async function isMissed(place: Place): Promise<boolean> {
    const document = isPlain && server.isOpen(place.path) ? server.open(place.path) : undefined;
    if (!document?.text.startsWith(anchor.name, document.offsetAt(server.at(place).position))) return false;
    return (await definitionsOf(server, place, signal)).some((meaning) => meant.has(placeId(meaning)));
  }
  // An override, or a use in a file that the project's settings leave out, is renamed from there.
  for (const place of new Set([...unlisted, ...uses.certain])) {
    if (edits.covers(place) || !(unlisted.includes(place) || (await isMissed(place)))) continue;
    await renameAt(place).catch((error: unknown) => {
      if (!(error instanceof ResponseError)) throw error;
    });
    if (edits.covers(place)) continue;
    // Pyright resolves a use in such a file, and yet will not edit it.
    if (await isMissed(place)) edits.replace(place, anchor.name, newName);
    else uses.unresolved.push(place);
  }
  const [files, changed] = [[...edits.files.values()], edits.placesOf(anchor.name)];
  return { ...uses, files, changed, tried: await checkRename(server, anchor, newName, files, signal) };
}

/** The edits of a rename, computed from one state of the files. Nothing is written here. */
export async function proposeRename(
  server: LanguageServer,
  anchor: Anchor,
  newName: string,
  signal: AbortSignal,
): Promise<Proposal> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt += 1) {
    const proposal = await propose(server, anchor, newName, signal);
    if (!(await server.catchUp())) return proposal;
  }
  throw new DeckhandError('file_changed', 'Source files kept changing, so nothing was renamed.', 'Repeat the call.');
}
