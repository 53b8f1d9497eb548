/** At most `length` units from the start of `text`, never half a character. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}

/** For a text whose point may come last. */
export function bothEnds(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(-Math.floor(length / 3)).replace(/^[\uDC00-\uDFFF]/, '');
  return `${head(text, length - end.length)} […] ${end}`;
}
