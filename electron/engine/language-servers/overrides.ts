// For a server that takes a method and its overrides for unrelated, as Pyright does. Renaming only one of them would
// change which one runs.
import { type DocumentSymbol, SymbolKind } from 'vscode-languageserver-protocol';
import { Document } from './document';
import type { LanguageServer } from './language-server';
import { definitionsOf, placeId } from './locate';
import type { Place } from './requests';

const MAX_ANCESTORS = 100;
/** What follows a class's name, up to the end of its list of bases. */
const HEADER = /^[\w$]+\s*(?:\[[^]*?\])?\s*\([^]*?\)\s*:/;
/** The last part of a base's name, but not a type argument or the value of a keyword. */
const BASE = /\[(?:[^[\]]|\[[^[\]]*\])*\]|\w+\s*=\s*[\w.]+|(\w+)(?![\w.])/g;

class Hierarchy {
  /** By the place of each class that declares the member: where it does. */
  readonly members = new Map<string, { owner: Place; member: Place }>();
  private readonly documents = new Map<string, Document | undefined>();

  constructor(
    private readonly server: LanguageServer,
    private readonly name: string,
    private readonly signal: AbortSignal,
  ) {}

  /** A library's file is read too, since its class can be a base. */
  async read(path: string): Promise<Document | undefined> {
    if (this.documents.has(path)) return this.documents.get(path);
    const { server, name, signal } = this;
    const document = Document.read(server.root, path);
    this.documents.set(path, document);
    if (!document?.text.includes(name)) return document;
    const parameters = { textDocument: { uri: document.uri } };
    const symbols =
      (await server.process.request<DocumentSymbol[] | null>('textDocument/documentSymbol', parameters, signal)) ?? [];
    const placeOf = ({ selectionRange }: DocumentSymbol): Place => server.placeOf(document.uri, selectionRange.start);
    for (const symbol of symbols) {
      symbols.push(...(symbol.children ?? []));
      const member = symbol.kind === SymbolKind.Class && symbol.children?.find((child) => child.name === name);
      if (member) this.members.set(placeId(placeOf(symbol)), { owner: placeOf(symbol), member: placeOf(member) });
    }
    return document;
  }

  /** With the class itself. */
  async ancestorsOf(start: Place): Promise<string[]> {
    const found = new Map([[placeId(start), start]]);
    for (const place of found.values()) {
      const document = found.size < MAX_ANCESTORS ? await this.read(place.path) : undefined;
      if (!document) continue;
      const at = document.offsetAt(this.server.at(place).position);
      const header = HEADER.exec(document.text.slice(at, at + 1000))?.[0] ?? '';
      for (const { 1: base, index } of header.matchAll(BASE)) {
        if (!base || index === 0) continue;
        const use = this.server.placeOf(document.uri, document.positionAt(at + index));
        for (const each of await definitionsOf(this.server, use, this.signal)) found.set(placeId(each), each);
      }
    }
    return [...found.keys()];
  }
}

/** The other declarations of the member that is declared at one of `declared`: those above and below it, and theirs. */
export async function overridesOf(
  server: LanguageServer,
  { name, declared, paths }: { name: string; declared: Place[]; paths: string[] },
  signal: AbortSignal,
): Promise<Place[]> {
  const hierarchy = new Hierarchy(server, name, signal);
  const { members } = hierarchy;
  const own = new Set(declared.map(placeId));
  for (const { path } of declared) await hierarchy.read(path);
  const family = new Set([...members].flatMap(([id, { member }]) => (own.has(placeId(member)) ? [id] : [])));
  if (family.size === 0) return [];
  for (const path of paths) await hierarchy.read(path);

  const lines: string[][] = [];
  for (const { owner } of Array.from(members.values()).filter((each) => server.isOpen(each.owner.path)))
    lines.push((await hierarchy.ancestorsOf(owner)).filter((id) => members.has(id)));
  for (const id of family) {
    // Two classes that override a library's method are not related through it.
    if (!server.isOpen(members.get(id)?.owner.path ?? '')) continue;
    for (const other of lines.filter((line) => line.includes(id)).flat()) family.add(other);
  }
  return [...family].flatMap((id) => members.get(id)?.member ?? []).filter((member) => !own.has(placeId(member)));
}
