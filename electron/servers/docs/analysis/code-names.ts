const CODE_SPAN = /(?<!`)`([^`\n]{1,200})`(?!`)/g;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

export const namesIn = (text: string): Set<string> => new Set(text.match(NAME));

/** The code spans of a model's prose that use a name which is not among `known`. */
export function unknownCode(prose: string, known: ReadonlySet<string>): string[] {
  const spans = new Set([...prose.matchAll(CODE_SPAN)].map(([, code = '']) => code));
  return [...spans].filter((code) => code.match(NAME)?.some((name) => !known.has(name)));
}
