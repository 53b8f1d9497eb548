/** At most `length` units from the start of `text`, never half a character. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length)}…`;
}
