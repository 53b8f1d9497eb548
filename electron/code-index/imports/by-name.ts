import { posix } from 'node:path';
import { append } from '@shared/groups';
import { isTestPath } from '@/platform/text/test-paths';
import type { SourceImport } from '../language-kit/symbols';
import { foldersAbove, type LinkedFile, type Project } from './project';

const dotted = (name: string): string => name.replaceAll('\\', '.').replace(/^\./, '');

/** Resolves imports in languages where they name packages and types: to the files that declare what is used. */
export class Declarations {
  private readonly declaring = new Map<string, string[]>();
  private readonly packages = new Set<string>();
  private readonly goPackages = new Map<string, LinkedFile>();

  constructor(private readonly project: Project) {
    for (const file of project.files.values()) {
      if (!file.declares) continue;
      const scope = this.packageOf(file);
      this.packages.add(scope);
      if (file.language === 'go' && !isTestPath(file.path)) this.goPackages.set(scope, file);
      for (const name of new Set(file.declares)) append(this.declaring, `${file.language} ${scope}.${name}`, file.path);
    }
  }

  private packageOf({ path, language, package: name = '' }: LinkedFile): string {
    if (language !== 'go') return dotted(name);
    const folder = posix.dirname(path);
    const top = foldersAbove(path).find((above) => this.project.files.has(posix.join(above, 'go.mod'))) ?? '.';
    const module = this.project.files.get(posix.join(top, 'go.mod'))?.package ?? '';
    return posix.join(module, top === '.' ? folder : folder.slice(top.length));
  }

  private find({ language, path }: LinkedFile, name: string): string[] {
    const paths = this.declaring.get(`${language} ${name}`) ?? [];
    const visible = paths.length === 0 || isTestPath(path) ? paths : paths.filter((target) => !isTestPath(target));
    if (visible.length < 2 || language !== 'java') return visible;
    // Modules of one build may each declare the name, and a file sees its own module's.
    const nearby = foldersAbove(path).map((folder) => visible.filter((target) => target.startsWith(`${folder}/`)));
    return nearby.find((found) => found.length > 0) ?? visible;
  }

  imported(file: LinkedFile, { specifier, names }: SourceImport): string[] {
    const name = dotted(specifier);
    // Only the import of a whole package needs the file's mentions, to tell what it uses.
    const mentions = this.packages.has(name) ? (file.mentions ?? []).map(([mention]) => mention) : [];
    if (file.language === 'go') {
      const member = this.goPackages.get(name);
      if (!member) return [];
      const qualified = mentions.filter((mention) => mention.includes('.'));
      const byOwnName = qualified.filter((mention) => mention.startsWith(`${member.package}.`));
      const used = (byOwnName.length > 0 ? byOwnName : qualified).flatMap((mention) =>
        this.find(file, name + mention.slice(mention.indexOf('.'))),
      );
      return used.length > 0 ? used : [member.path];
    }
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
    const steps = own.split('.');
    const scopes = file.language === 'csharp' ? steps.map((_, end) => steps.slice(0, end + 1).join('.')) : [own];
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
