/** Why a config cannot be edited; the caller adds the file's name. */
export class ConfigSyntaxError extends Error {}

/** A number is a place in a list; one past the end appends. */
export type KeyPath = (string | number)[];
export type Table = Record<string, unknown>;

/** Edits one format as text, so that every byte outside the edited value stays. */
export interface Editor {
  /** A blank file is an empty table. */
  parse(text: string): Table;
  set(text: string, path: KeyPath, value: unknown): string;
  /** The value must exist. */
  remove(text: string, path: KeyPath): string;
  countComments(text: string): number;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function nest(path: KeyPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

export function valueAt(document: Table, path: KeyPath): unknown {
  return path.reduce<unknown>((value, key, depth) => {
    if (value === undefined || value === null) return undefined;
    if (typeof key === 'number' ? Array.isArray(value) : isTable(value)) return (value as Table)[key];
    throw new ConfigSyntaxError(`"${path[depth - 1]}" is not ${typeof key === 'number' ? 'a list' : 'an object'}`);
  }, document);
}

/** The items at `path`; none if nothing is there. */
export function listAt(document: Table, path: KeyPath): unknown[] {
  return valueAt(document, [...path, 0]) === undefined ? [] : (valueAt(document, path) as unknown[]);
}
