// Manifests and pipelines hold whatever their authors wrote, so a value of the wrong type reads as absent.

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => fieldsOf(inner)[key], value);
}

export function entriesAt(value: unknown, ...keys: string[]): [string, unknown][] {
  return Object.entries(fieldsOf(valueAt(value, ...keys)));
}

export function textAt(value: unknown, ...keys: string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' || typeof found === 'number' ? String(found) : undefined;
}

/** A lone value counts as a list of one. */
export function listAt(value: unknown, ...keys: string[]): unknown[] {
  return [valueAt(value, ...keys) ?? []].flat();
}

export function textsAt(value: unknown, ...keys: string[]): string[] {
  return listAt(value, ...keys).flatMap((item) => textAt(item) ?? []);
}

/** Names given as one text, a list, or the keys of a map. */
export function namesAt(value: unknown, ...keys: string[]): string[] {
  return [...textsAt(value, ...keys), ...entriesAt(value, ...keys).map(([name]) => name)];
}
