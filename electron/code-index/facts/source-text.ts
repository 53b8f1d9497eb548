import { lazy } from '@shared/lazy';
import { countUpTo, lineStartsOf } from '../language-kit/offsets';

export type Family = 'js' | 'python' | 'go' | 'rust' | 'jvm' | 'csharp' | 'c' | 'ruby' | 'php' | 'shell';

const EXTENSIONS: Record<Family, string> = {
  js: 'js jsx mjs cjs ts tsx mts cts vue svelte astro',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  jvm: 'java kt kts scala groovy',
  csharp: 'cs',
  c: 'c h cc cpp cxx hh hpp hxx m mm swift dart',
  ruby: 'rb rake',
  php: 'php',
  shell: 'sh bash zsh yml yaml toml tf',
};
const FAMILIES = new Map(
  Object.entries(EXTENSIONS).flatMap(([family, list]) =>
    list.split(' ').map((extension) => [extension, family as Family]),
  ),
);

export const familyOf = (path: string): Family | undefined => FAMILIES.get(path.slice(path.lastIndexOf('.') + 1));

// An unclosed block runs to the end of the file, so that no opener is scanned twice.
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASH = String.raw`(?<![^\s])#(?!\[).*`;
const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"?`;
const SINGLE = String.raw`'(?:[^'\\\n]|\\[^])*'?`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.)'`;
const TRIPLE = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const TEMPLATE = '`(?:[^`\\\\]|\\\\[^])*`?';
const REGEX = String.raw`(?<=[(,=:[!&|?] ?|  )/(?![/* >])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,300}/`;

const lexer = (comment: string, ...literals: string[]) => new RegExp(`(${comment})|${literals.join('|')}`, 'g');
const LEXERS: Record<Family, RegExp> = {
  js: lexer(SLASHES, DOUBLE, SINGLE, TEMPLATE, REGEX),
  python: lexer('#.*', TRIPLE, DOUBLE, SINGLE),
  go: lexer(SLASHES, DOUBLE, CHARACTER, '`[^`]*`?'),
  rust: lexer(SLASHES, String.raw`\br(#*)"[^]*?(?:"\2|$)`, String.raw`"(?:[^"\\]|\\[^])*"?`, CHARACTER),
  jvm: lexer(SLASHES, TRIPLE, DOUBLE, SINGLE),
  csharp: lexer(SLASHES, TRIPLE, '@"[^"]*"?', DOUBLE, CHARACTER),
  c: lexer(SLASHES, DOUBLE, CHARACTER),
  ruby: lexer(HASH, String.raw`<<[~-]['"]?([A-Z_]+)[^]*?(?:\n[ \t]*\2\b|$)`, DOUBLE, SINGLE),
  php: lexer(`${SLASHES}|${HASH}`, DOUBLE, SINGLE),
  shell: lexer(HASH, DOUBLE, SINGLE),
};

export type Region = 'code' | 'comment' | 'string';
export type Match = RegExpExecArray & { line: number };

/** Tells code from comments and strings, so that an example in a comment is not taken for a route or a variable. */
export class SourceText {
  constructor(
    readonly text: string,
    readonly family: Family,
  ) {}

  private readonly lineStarts = lazy(() => lineStartsOf(this.text));

  private readonly regions = lazy(() => {
    const [edges, kinds]: [number[], Region[]] = [[], ['code']];
    for (const { 0: token, 1: comment, index } of this.text.matchAll(LEXERS[this.family])) {
      edges.push(index, index + token.length);
      kinds.push(comment ? 'comment' : 'string', 'code');
    }
    return { edges, kinds };
  });

  private regionAt(offset: number): Region | undefined {
    const { edges, kinds } = this.regions();
    const position = countUpTo(edges, offset);
    const start = edges[position - 1] ?? 0;
    const isTemplate = kinds[position] === 'string' && this.family === 'js' && this.text[start] === '`';
    return isTemplate && /\$\{[^}]*$/.test(this.text.slice(Math.max(start, offset - 200), offset))
      ? 'code'
      : kinds[position];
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

  /** Like `find`, with the patterns that a table gives for this language. */
  findAll(patterns: Patterns): Match[] {
    return (patterns[this.family] ?? []).flatMap((pattern) => this.find(pattern)).toSorted((a, b) => a.index - b.index);
  }
}

export type Patterns = Partial<Record<Family, RegExp[]>>;
