export interface Query {
  query: string;
  is_regex: boolean;
  case_insensitive: boolean;
}

export const MAX_LINE_BYTES = 500;

/** Look-around and back-references. As a general fallback, PCRE2 would take a line break and silently find nothing. */
export const NEEDS_PCRE2 = /\(\?(<?[=!]|P=)|\\[1-9]/;

/** The arguments that tell ripgrep which lines match. */
export function queryArguments({ query, is_regex, case_insensitive }: Query): string[] {
  return [
    '--crlf',
    ...(is_regex ? (NEEDS_PCRE2.test(query) ? ['--pcre2'] : []) : ['--fixed-strings']),
    ...(case_insensitive ? ['--ignore-case'] : []),
    `--regexp=${query}`,
  ];
}
