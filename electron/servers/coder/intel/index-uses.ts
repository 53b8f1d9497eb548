// What can be told about a symbol's uses with no types: from its owner's name, and from the imports.
import { posix } from 'node:path';
import type { CodeSymbol, Reference } from '@/code-index/language-kit/symbols';
import { kindredExtensions, languageOf, PARSED_EXTENSIONS, standsForFolder } from '@/code-index/languages';
import { enclosing } from '@/code-index/symbols/describe';
import { lastName } from '@/code-index/symbols/names';
import type { Scope } from '@/code-index/symbols/scope';
import type { Uses } from '@/engine/language-servers/requests';
import { escapeRegex } from '@/platform/text/strings';
import { wholeWord } from '@/platform/text/whole-word';
import { sessionEngine } from '../../host/session-engine';
import type { ToolContext } from '../../host/tool';
import type { IntelInput } from './input';
import { type NamedIn, namedPlaces } from './named-places';
import type { SourceFile } from './source-file';
import { hasCode, isCallable, isType, type Target } from './target';

type Verdict = 'certain' | 'unresolved' | 'namesakes';
type Declared = NonNullable<Target['declared']>;

/** What stands before the dot, if that is one name or the making of one object. */
const RECEIVER = /(?:(?<![\w$.>:])([\w$]+)(?:\([^()]*\))?)?\s*(?:\??\.|->|::)\s*$/;
const SELF = ['self', 'this', 'cls', 'Self'];

function receiverAt({ view }: SourceFile, { start }: Reference): string | undefined {
  const before = view.slice(Math.max(0, start - 120), start);
  const match = before.endsWith('...') ? null : RECEIVER.exec(before);
  return match ? (match[1] ?? '') : undefined;
}

const declarationAt = ({ symbols, view }: SourceFile, name: string, { line, start, column }: Reference) =>
  wholeWord(name).test(view.slice(start - column + 1, start))
    ? undefined
    : symbols.find((symbol) => symbol.name === name && symbol.line === line);

/** Whether the function around declares `variable` with the type `owner`, or makes it one, and gives it nothing else. */
function isDeclaredAs({ view }: SourceFile, around: CodeSymbol | undefined, variable: string, owner: string): boolean {
  const [name, type] = [`(?<![\\w$.])${escapeRegex(variable)}`, escapeRegex(owner)];
  const body = around ? view.slice(around.start, around.end) : '';
  const typed = String.raw`${name}(?:: &?(?:mut )?| \*?)${type}\s*[,)=]|\b${type} [&*]?${name}\s*[,);=]`;
  const made = String.raw`${name} :?= (?:new |&)?${type}(?:\([^()\n]*\)|\{[^{}\n]*\});?$`;
  const binding = String.raw`${name}\s*(?::|=(?!=)| in\b| of\b|\) =>)|\b(?:as|for) ${name}\b|${name},[\w, ]*(?::?=| in\b)`;
  const declaration = new RegExp(`${typed}|${made}`, 'gm');
  return declaration.test(body) && !new RegExp(binding).test(body.replace(declaration, ''));
}

/** Judges the places of one symbol's name. */
class Judge {
  private readonly path: string;
  private readonly owner: string | undefined;

  constructor(
    private readonly declared: Declared,
    /** By file, the lines that import the declaring one. */
    private readonly importers: Map<string, number[]>,
  ) {
    this.path = declared.source.file.path;
    this.owner = declared.symbol.parent && lastName(declared.symbol.parent);
  }

  verdicts({ source, references }: NamedIn): Verdict[] {
    const { symbol } = this.declared;
    const isShadowed = this.shadowing(source, references);
    return references.map((reference) => {
      const other = declarationAt(source, symbol.name, reference);
      if (source.file.path === this.path && other && reference.line === symbol.line) return 'certain';
      if (source.file.path === this.path && reference.start === symbol.start) return 'certain';
      if (other) return this.mayBeRelated(source, other) ? 'unresolved' : 'namesakes';
      if (this.owner) return this.ofMember(source, reference, this.owner);
      return isShadowed(reference) ? 'unresolved' : this.ofTopLevel(source, reference);
    });
  }

  /** Whether `name`, alone, means the declaring file's symbol in `source`. */
  private sees({ file, symbols, imports, package: own }: SourceFile, name: string): boolean {
    if (file.path === this.path) return true;
    if (symbols.some((symbol) => symbol.qualifiedName === name && symbol.kind !== 'impl')) return false;
    const isNeighbour = posix.dirname(file.path) === posix.dirname(this.path) && own === this.declared.source.package;
    if (isNeighbour && (own || languageOf(file.path)?.habits?.filesShareNames)) return true;
    const lines = this.importers.get(file.path) ?? [];
    const naming = imports.filter(({ names, specifier }) => names.includes(name) || wholeWord(name).test(specifier));
    return naming.length > 0 && naming.every(({ line }) => lines.includes(line));
  }

  /** An overload, an override or a prototype is not plainly another symbol. */
  private mayBeRelated({ symbols }: SourceFile, other: CodeSymbol): boolean {
    const { symbol, source } = this.declared;
    if (other.qualifiedName === symbol.qualifiedName) return true;
    if (!other.parent || !this.owner) return false;
    const headerNames = (all: CodeSymbol[], type: string | undefined, name: string): boolean =>
      all.some((each) => each.qualifiedName === type && wholeWord(name).test(each.signature));
    return (
      headerNames(symbols, other.parent, this.owner) ||
      headerNames(source.symbols, symbol.parent, lastName(other.parent))
    );
  }

  private ofMember(source: SourceFile, reference: Reference, owner: string): Verdict {
    const { name, parent } = this.declared.symbol;
    const receiver = receiverAt(source, reference);
    if (!receiver) return 'unresolved';
    if (receiver === owner) return this.sees(source, owner) ? 'certain' : 'unresolved';
    const around = enclosing(source.symbols, reference.line);
    if (isDeclaredAs(source, around.find(isCallable), receiver, owner) && this.sees(source, owner)) return 'certain';
    const method = around.find((symbol) => isCallable(symbol) && symbol.parent);
    const isOwnReceiver = method && new RegExp(`^func \\(${escapeRegex(receiver)} `).test(method.signature);
    const type =
      SELF.includes(receiver) || isOwnReceiver ? (method?.parent ?? around.find(isType)?.qualifiedName) : receiver;
    if (type === parent && this.sees(source, owner)) return 'certain';
    const other = source.symbols.find((symbol) => symbol.name === name && symbol.parent === type);
    return other && !this.mayBeRelated(source, other) ? 'namesakes' : 'unresolved';
  }

  private ofTopLevel(source: SourceFile, reference: Reference): Verdict {
    const { name } = this.declared.symbol;
    const receiver = receiverAt(source, reference);
    if (receiver === undefined) {
      if (this.sees(source, name)) return 'certain';
      const isOwn = source.symbols.some((symbol) => symbol.qualifiedName === name && symbol.kind !== 'impl');
      return isOwn && !this.importers.has(source.file.path) ? 'namesakes' : 'unresolved';
    }
    const file = posix.parse(this.path);
    const module = this.declared.source.package || (standsForFolder(this.path) ? posix.basename(file.dir) : file.name);
    return receiver === module && this.importers.has(source.file.path) ? 'certain' : 'unresolved';
  }

  /** Where the name looks like a key, a parameter or a variable, nothing in that function is certain. */
  private shadowing({ symbols, view }: SourceFile, references: Reference[]): (reference: Reference) => boolean {
    const scopeOf = ({ line }: Reference) => enclosing(symbols, line).findLast(isCallable);
    const binds = ({ start, end, line }: Reference): boolean => {
      const [before, after] = [view.slice(Math.max(0, start - 12), start), view.slice(end, end + 12)];
      if (/\b(let|const|var|for|as|mut|lambda)\s+$/.test(before) || /^\s*(:?=(?!=)|\??:(?!:)|\)\s*=>)/.test(after))
        return true;
      const isHeader = symbols.some(
        (symbol) => isCallable(symbol) && symbol.line === line && symbol.name !== view.slice(start, end),
      );
      return isHeader && /[(,]\s*$/.test(before);
    };
    const binding = references.filter(binds);
    const scopes = new Set(binding.map(scopeOf).filter(Boolean));
    return (reference) => binding.includes(reference) || scopes.has(scopeOf(reference));
  }
}

export async function usesFromIndex(
  { name, declared }: { name: string; declared?: Declared | undefined },
  scope: Scope,
  input: IntelInput,
  context: ToolContext,
): Promise<Uses> {
  const { root } = await context.workspace();
  const path = declared?.source.file.path;
  const extensions = path ? kindredExtensions(path) : PARSED_EXTENSIONS;
  const [{ files, gap }, graph] = await Promise.all([
    namedPlaces({ name, extensions, scope }, input, context),
    path &&
      sessionEngine(context.session, root)('importers', { path, autoIndex: input.auto_index }).catch(
        (error: unknown) => {
          if (!hasCode(error, 'index_unavailable')) throw error;
        },
      ),
  ]);
  const judge = declared && new Judge(declared, new Map(graph ? graph.importers : []));
  const uses: Uses = { certain: [], unresolved: [], namesakes: [], gap };
  for (const file of files) {
    const verdicts = judge?.verdicts(file) ?? [];
    file.references.forEach(({ line, column }, index) =>
      uses[verdicts[index] ?? 'unresolved'].push({ path: file.source.file.path, line, column }),
    );
  }
  return uses;
}
