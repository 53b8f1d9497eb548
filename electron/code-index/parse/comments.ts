import type { GrammarRules } from '../language-kit/language';

const MAX_DOC_LENGTH = 600;
const NOT_PROSE = /copyright|SPDX-|\blicen[sc]ed?\b|^!|-\*-/i;

export interface Span {
  start: number;
  end: number;
}

/** The words of a comment or docstring, without its markers. */
export function proseOf(comment: string): string {
  const head = comment.slice(0, 2 * MAX_DOC_LENGTH);
  const quote = /^[a-z]{0,2}("""|'''|"|')/i.exec(head);
  const body = quote
    ? head.slice(quote[0].length, comment.length - (quote[1]?.length ?? 0))
    : head.replace(/\*+\/[ \t]*$|^[ \t]*(\/\*+!?|\/\/[/!]?|#+|--+|\*+(?!\/))|<\/?(summary|remarks|para)>/gm, '');
  return body
    .replace(/[ \t]*(\r\n?|\n)[ \t]*/g, '\n')
    .trim()
    .slice(0, MAX_DOC_LENGTH);
}

/** Walks back from `offset` over the spans (start by end) that stand right above it, and gives the first one's start. */
export function startOfRun(text: string, offset: number, spans: Map<number, number>): number {
  let start = offset;
  for (;;) {
    let end = start;
    let breaks = 0;
    while (end > 0 && text.charCodeAt(end - 1) <= 32) if (text[--end] === '\n') breaks += 1;
    const previous = spans.get(end);
    if (previous === undefined) return start;
    // JSDoc may stand a line apart, unless it opens the file.
    const mayStandApart = start === offset && previous > 1 && text.startsWith('/**', previous);
    if (breaks > (mayStandApart ? 2 : 1)) return start;
    start = previous;
  }
}

export function startsItsLine(text: string, offset: number): boolean {
  let before = offset;
  while (text[before - 1] === ' ' || text[before - 1] === '\t') before -= 1;
  return before === 0 || '\n\r\uFEFF'.includes(text.charAt(before - 1));
}

/** The first block of comments that ends before `limit` and is neither a licence nor a directive. */
export function fileComment(text: string, comments: Map<number, number>, limit: number, rules: GrammarRules): string {
  const prelude = new RegExp(String.raw`^\s*((#!.*|${rules.prelude?.source ?? '(?!)'})(\s+|$)){0,3}$`);
  const blocks: Span[] = [];
  for (const [end, start] of comments) {
    if (end > limit) break;
    const last = blocks.at(-1);
    if (!prelude.test(text.slice(last?.end ?? 0, start))) break;
    if (last && /^\r?\n[ \t]*$/.test(text.slice(last.end, start)) && text[last.start + 1] !== '!') last.end = end;
    else blocks.push({ start, end });
  }
  return (
    blocks
      .map(({ start, end }) => proseOf(text.slice(start, end)))
      .find((doc) => /\p{L}/u.test(doc) && !NOT_PROSE.test(doc) && !rules.directive?.test(doc)) ?? ''
  );
}
