import { posix } from 'node:path';
import { append } from '@shared/groups';
import type { SourceText } from './source-text';
import type { ParsedSource, SourceImport } from './symbols';

/** What a file adds to the import graph. */
export interface Links {
  /** Absent if its imports are not read. */
  imports?: SourceImport[];
  mentions?: ParsedSource['mentions'];
  /** Its package, or, for a manifest, the name under which its folder is imported. */
  package?: string | undefined;
  /** Its top-level names, in languages that import names rather than files. */
  declares?: string[];
  /** From a config file that says where imports lead. */
  baseUrl?: string | undefined;
  aliases?: [pattern: string, targets: string[]][];
}

export interface LinkedFile extends Links {
  path: string;
}

export interface Resolver {
  /** The project's files that an import leads to. */
  imported(file: LinkedFile, entry: SourceImport): (string | undefined)[];
  /** What the file uses with no import. */
  implied?(file: LinkedFile): { specifier: string; line: number; targets: string[] }[];
}

export interface ImportRules {
  /** For a language with a grammar that has more links than its imports. */
  fromTree?(parsed: ParsedSource, source: SourceText): Links;
  /** For a language with no grammar. */
  fromText?(source: SourceText): Links;
  /** The other files that the resolver looks at, by name. `json` reads past comments and errors. */
  configFiles?: [name: RegExp, read: (file: { text: string; json(): unknown }) => Links][];
  /** Languages that can import each other share this function. It is called once, with the files of them all. */
  resolver(project: LinkedFiles, files: LinkedFile[]): Resolver;
}

export type PathResolver = (project: LinkedFiles, from: string, entry: SourceImport) => (string | undefined)[];

/** For a language whose imports name files. */
export const byPath =
  (resolve: PathResolver): ImportRules['resolver'] =>
  (project) => ({ imported: ({ path }, entry) => resolve(project, path, entry) });

/** The first group of `pattern` is the specifier. */
export function importsBy(source: SourceText, pattern: RegExp): SourceImport[] {
  return source.find(pattern).map(({ 1: specifier = '', line }) => ({ specifier, names: [], line }));
}

export function mentionsBy(source: SourceText, pattern: RegExp): ParsedSource['mentions'] {
  const found = source.find(pattern).toReversed();
  return [...new Map(found.map(({ 0: name, line }) => [name, line]))].toReversed();
}

/** The folders around `path`, nearest first and `.` last. */
export function foldersAbove(path: string): string[] {
  const folders = [posix.dirname(path)];
  for (let folder; (folder = folders.at(-1) ?? '.') !== '.';) folders.push(posix.dirname(folder));
  return folders;
}

/** The indexed files, arranged for looking up what an import names. */
export class LinkedFiles {
  readonly files = new Map<string, LinkedFile>();
  private readonly byName = new Map<string, LinkedFile[]>();
  private readonly byTail = new Map<string, string[]>();

  constructor(files: LinkedFile[]) {
    for (const file of files) {
      this.files.set(file.path, file);
      append(this.byName, posix.basename(file.path), file);
    }
  }

  named(name: string): LinkedFile[] {
    return this.byName.get(name) ?? [];
  }

  /** The first of `endings` with which `base` is a file. */
  find(base: string, endings: readonly string[]): string | undefined {
    for (const ending of endings) {
      const path = base === '.' ? ending.slice(1) : base + ending;
      if (this.files.has(path)) return path;
    }
    return undefined;
  }

  private endingIn(tail: string): string[] {
    let paths = this.byTail.get(tail);
    if (!paths) {
      paths = this.named(posix.basename(tail))
        .map(({ path }) => path)
        .filter((path) => `/${path}`.endsWith(`/${tail}`));
      this.byTail.set(tail, paths);
    }
    return paths;
  }

  /** The file nearest to `from` whose path ends in `tail`, below a folder that `isRoot` accepts. */
  nearest(from: string, tail: string, isRoot: (prefix: string) => boolean = () => true): string | undefined {
    const candidates = this.endingIn(tail).filter((path) => path === tail || isRoot(path.slice(0, -tail.length)));
    if (candidates.length < 2) return candidates[0];
    for (const folder of foldersAbove(from)) {
      const inside = candidates.filter((path) => folder === '.' || path.startsWith(`${folder}/`));
      if (inside.length > 0) return inside.sort((a, b) => a.length - b.length)[0];
    }
    return undefined;
  }
}
