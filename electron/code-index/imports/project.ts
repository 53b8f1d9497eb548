import { posix } from 'node:path';
import { append } from '@shared/groups';
import type { LanguageId } from '../language-kit/symbols';
import type { Links } from './links';

export interface LinkedFile extends Links {
  path: string;
  language: LanguageId | null;
}

/** The folders around `path`, nearest first and `.` last. */
export function foldersAbove(path: string): string[] {
  const folders = [posix.dirname(path)];
  for (let folder; (folder = folders.at(-1) ?? '.') !== '.';) folders.push(posix.dirname(folder));
  return folders;
}

/** The indexed files, arranged for looking up what an import names. */
export class Project {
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
