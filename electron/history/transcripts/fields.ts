// Every transcript's format is private, so no value is trusted to have the type that it had when we last looked.

export type Fields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const itemsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

export function parseFields(json: unknown): Fields {
  try {
    return fieldsOf(JSON.parse(stringOf(json)));
  } catch {
    return {};
  }
}

/** A message's content is one text, or a list of parts of which some have a `text`. */
export const textsOf = (content: unknown): string[] =>
  (typeof content === 'string' ? [content] : itemsOf(content).map(({ text }) => stringOf(text))).filter(Boolean);

/** What stands between the first `<tag>` and the last `</tag>`. */
export function inTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}
