import { lazy } from '@shared/lazy';
import { countUpTo, lineStartsOf } from './offsets';

// An unclosed block runs to the end of the file, so that no opener is scanned twice.
export const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
export const HASH = String.raw`(?<![^\s])#(?!\[).*`;
export const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"?`;
export const SINGLE = String.raw`'(?:[^'\\\n]|\\[^])*'?`;
export const CHARACTER = String.raw`'(?:[^'\\\n]|\\.)'`;
export const TRIPLE = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;

export interface Lexer {
  /** Matches each comment, as its first group, and each string. */
  tokens: RegExp;
  /** Whether a place in a string is code, given the string's first character and the text just before the place. */
  isInterpolated?(opening: string, before: string): boolean;
}

export const lexer = (comment: string, ...literals: string[]): Lexer => ({
  tokens: new RegExp(`(${comment})|${literals.join('|')}`, 'g'),
});

export type Region = 'code' | 'comment' | 'string';
export type Match = RegExpExecArray & { line: number };

/** Tells code from comments and strings, so that an example in a comment is not taken for a route or a variable. */
export class SourceText {
  constructor(
    readonly path: string,
    readonly text: string,
    private readonly lexer: Lexer,
  ) {}

  private readonly lineStarts = lazy(() => lineStartsOf(this.text));

  private readonly regions = lazy(() => {
    const [edges, kinds]: [number[], Region[]] = [[], ['code']];
    for (const { 0: token, 1: comment, index } of this.text.matchAll(this.lexer.tokens)) {
      edges.push(index, index + token.length);
      kinds.push(comment ? 'comment' : 'string', 'code');
    }
    return { edges, kinds };
  });

  private regionAt(offset: number): Region | undefined {
    const { edges, kinds } = this.regions();
    const position = countUpTo(edges, offset);
    const start = edges[position - 1] ?? 0;
    if (kinds[position] !== 'string') return kinds[position];
    const before = this.text.slice(Math.max(start, offset - 200), offset);
    return this.lexer.isInterpolated?.(this.text.charAt(start), before) ? 'code' : 'string';
  }

  line(number: number): string {
    const starts = this.lineStarts();
    return this.text.slice(starts[number - 1] ?? this.text.length, starts[number]);
  }

  /** The matches of a global pattern that start in `region`. Most files have none, and are never lexed. */
  find(pattern: RegExp, region: Region = 'code'): Match[] {
    return [...this.text.matchAll(pattern)]
      .filter(({ index }) => this.regionAt(index) === region)
      .map((match) => Object.assign(match, { line: countUpTo(this.lineStarts(), match.index) }));
  }

  /** Like `find`, in the order of the text. */
  findAll(patterns: RegExp[]): Match[] {
    return patterns.flatMap((pattern) => this.find(pattern)).toSorted((a, b) => a.index - b.index);
  }
}
