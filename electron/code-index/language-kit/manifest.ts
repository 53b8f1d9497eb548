import { posix } from 'node:path';
import { entriesAt, textAt, textsAt } from './loose-data';
import type { Place, TextFile } from './text-file';

export interface Dependency extends Place {
  name: string;
  version: string;
  development: boolean;
}

/** A name with a value: a script and its command, a program and its target, a runtime and its version. */
export interface Declared extends Place {
  name: string;
  value: string;
}

export interface Manifest {
  path: string;
  folder: string;
  /** The name of its ecosystem. */
  ecosystem: string;
  name?: string;
  version?: string;
  license?: string;
  description?: Place & { text: string };
  runtimes: Declared[];
  dependencies: Dependency[];
  scripts: Declared[];
  programs: Declared[];
  /** The file that importing the package loads. */
  library?: Declared;
  /** Tools that keep their settings in this file. */
  tools: Declared[];
}

export type ManifestDetails = Partial<Omit<Manifest, 'description'>> & { description?: string };

/** What a workspace's central list adds to a dependency that refers to it. */
export type Catalog = (dependency: Dependency) => Partial<Dependency> | undefined;

export function manifestOf(file: TextFile, ecosystem: string, details: ManifestDetails): Manifest {
  const { description } = details;
  return {
    path: file.path,
    folder: posix.dirname(file.path),
    ecosystem,
    runtimes: [],
    dependencies: [],
    scripts: [],
    programs: [],
    tools: [],
    ...details,
    description: description?.trim()
      ? {
          text: description,
          ...file.find(description.trim().split(/\s+/, 3).join(' '), file.find(/description|summary/i).line),
        }
      : undefined,
  };
}

/** One entry if there is a value, found by `needle`. */
export function declared(file: TextFile, name: string, value: string | undefined, needle: string | RegExp): Declared[] {
  return value ? [{ name, value, ...file.find(needle) }] : [];
}

/** The fields and sections that manifests in JSON have in common. */
export function readJsonManifest(file: TextFile) {
  const json = file.json();
  function section(key: string): Declared[] {
    const start = file.find(new RegExp(`"${key}"\\s*:\\s*\\{`)).line;
    return entriesAt(json, key).map(([name, value]) => ({
      name,
      value: textsAt(value).join(' && '),
      ...file.find(`"${name}"`, start),
    }));
  }
  const dependencies = (key: string, development: boolean): Dependency[] =>
    section(key).map(({ value, ...entry }) => ({ ...entry, version: value, development }));
  const [name, version, description, license] = ['name', 'version', 'description', 'license'].map((key) =>
    textAt(json, key),
  );
  return { json, section, dependencies, common: { name, version, description, license, scripts: section('scripts') } };
}

// Some formats are programs or have no parser on Node, so each declaration is read from its line.

export const firstGroup = (file: TextFile, pattern: RegExp): string | undefined =>
  [...file.matches(pattern)][0]?.groups[0];

export function firstDeclared(file: TextFile, name: string, pattern: RegExp): Declared[] {
  return [...file.matches(pattern)]
    .slice(0, 1)
    .map(({ groups: [value = ''], ...place }) => ({ name, value, ...place }));
}

/** The lines that open the blocks around a place, going by indentation, innermost first. */
export function blocksAround({ lines }: TextFile, { line }: Place): string[] {
  const openings: string[] = [];
  let indent = lines[line - 1]?.search(/\S/) ?? 0;
  for (let above = line - 2; above >= 0 && indent > 0; above -= 1) {
    const text = lines[above] ?? '';
    const depth = text.search(/\S/);
    if (depth < 0 || depth >= indent || /^\s*(#|\/\/)/.test(text)) continue;
    openings.push(text);
    indent = depth;
  }
  return openings;
}
