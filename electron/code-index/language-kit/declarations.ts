import { append } from '@shared/groups';
import { isTestPath } from '@/platform/text/test-paths';
import type { LinkedFile, Links, Resolver } from './links';
import type { ParsedSource, SourceImport } from './symbols';

const dotted = (name: string): string => name.replaceAll('\\', '.').replace(/^\./, '');

/** The links of a file for `Declarations`. */
export function declaredLinks({ imports, mentions, symbols, package: name }: ParsedSource): Links {
  const declares = symbols.filter(({ parent }) => !parent).map((symbol) => symbol.name);
  return { imports, mentions, package: name, declares };
}

interface PackageRules {
  /** The name under which a file's package is imported, if not the one that it declares. */
  packageOf?(file: LinkedFile): string;
  /** The packages whose names need no import in `own`, if more than itself. */
  inScope?(own: string): string[];
  /** Chooses among several files that declare one name. */
  choose?(from: string, candidates: string[]): string[];
}

/** Resolves imports in languages where they name packages and types: to the files that declare what is used. */
export class Declarations implements Resolver {
  private readonly declaring = new Map<string, string[]>();
  private readonly packages = new Set<string>();

  constructor(
    files: LinkedFile[],
    private readonly rules: PackageRules = {},
  ) {
    for (const file of files) {
      const scope = this.packageOf(file);
      this.packages.add(scope);
      for (const name of new Set(file.declares)) append(this.declaring, `${scope}.${name}`, file.path);
    }
  }

  private packageOf(file: LinkedFile): string {
    return this.rules.packageOf?.(file) ?? dotted(file.package ?? '');
  }

  /** The files that declare a qualified name, of those that `file` can see. */
  find({ path }: LinkedFile, name: string): string[] {
    const paths = this.declaring.get(name) ?? [];
    const visible = paths.length === 0 || isTestPath(path) ? paths : paths.filter((target) => !isTestPath(target));
    return visible.length < 2 ? visible : (this.rules.choose?.(path, visible) ?? visible);
  }

  imported(file: LinkedFile, { specifier, names }: SourceImport): string[] {
    const name = dotted(specifier);
    // Only the import of a whole package needs the file's mentions, to tell what it uses.
    const mentions = this.packages.has(name) ? (file.mentions ?? []).map(([mention]) => mention) : [];
    const members = (names.length > 0 ? names : mentions).flatMap((member) =>
      this.find(file, `${name}.${dotted(member)}`),
    );
    // A static import, or that of a nested type, ends in a step below the type.
    return [...this.find(file, name), ...this.find(file, name.replace(/\.[^.]*$/, '')), ...members];
  }

  /** The names that `file` takes from its own package, which needs no import. */
  implied(file: LinkedFile): { specifier: string; line: number; targets: string[] }[] {
    if (!file.mentions) return [];
    const own = this.packageOf(file);
    const scopes = this.rules.inScope?.(own) ?? [own];
    return file.mentions
      .filter(([name]) => !file.declares?.includes(name))
      .map(([specifier, line]) => ({
        specifier,
        line,
        targets: scopes.flatMap((scope) => this.find(file, `${scope}.${specifier}`)),
      }))
      .filter(({ targets }) => targets.length > 0);
  }
}
