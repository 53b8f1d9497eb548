// Finds the values in a file that exists to hold credentials. Whatever cannot be told to be a name counts as a value, so
// that a damaged file, or a piece of one, gives nothing away.

import { type Span, spansOf } from '@shared/secret-spans';
import type { CredentialFormat } from './secret-files';

const ASSIGNMENT =
  /(?:(?:export|set|declare -x)[ \t]+)?[A-Za-z_][\w.-]{0,200}(?:[ \t]*=(?!=*[ \t]*$)|:[ \t]|[ \t]*=$)[ \t]*/my;
/** The last line of a base64 value also ends in `=`, but is no name. */
const EMPTY_VARIABLE = /^(?:export )?(?:[A-Z_][A-Z\d_]*|[a-z_][a-z\d_.-]*)[ \t]*=?$/;
const SECTION = /^\[[\w .:"/-]+\]$/;

/** Where the quoted value that opens at `start` closes, or the end of the text. */
function closingQuote(text: string, start: number): number {
  const quote = text.startsWith('"""', start) ? '"""' : text.charAt(start);
  let position = start + quote.length;
  while (position < text.length && !text.startsWith(quote, position))
    position += text[position] === '\\' && quote !== "'" ? 2 : 1;
  return Math.min(position + quote.length - 1, text.length);
}

/** The values of `NAME=value` lines, also of those that are commented out. In a script, other lines are commands. */
function variables(text: string, isScript: boolean): Span[] {
  const spans: Span[] = [];
  const lines = /^([ \t\uFEFF]*([#;]+[ \t]*)?)(\S.*)/gm;
  for (let line = lines.exec(text); line; line = lines.exec(text)) {
    const [, margin = '', comment, rest = ''] = line;
    const content = rest.trimEnd();
    const lineStart = line.index + margin.length;
    const end = lineStart + content.length;
    if (SECTION.test(content) || (content.endsWith('=') && EMPTY_VARIABLE.test(content))) continue;
    ASSIGNMENT.lastIndex = 0;
    const name = ASSIGNMENT.exec(content)?.[0] ?? '';
    if (name === content || !name || (comment && !name.includes('='))) {
      if (!comment && !isScript && !/^[#;]+$/.test(content)) spans.push([lineStart, end]);
      // A key that is commented out line by line.
      else if (/^[\w+/=-]{20,}$/.test(content) && /\d/.test(content)) spans.push([lineStart, end]);
      continue;
    }
    const start = lineStart + name.length;
    const close = /["'`]/.test(text.charAt(start))
      ? closingQuote(comment ? text.slice(0, end) : text, start)
      : undefined;
    if (close === undefined) {
      spans.push([start, end]);
      continue;
    }
    const after = /.*/y;
    after.lastIndex = close + 1;
    const tail = close < end || !comment ? (after.exec(text)?.[0].trimEnd() ?? '') : '';
    spans.push(tail && !/^[ \t]+#/.test(tail) ? [start, close + 1 + tail.length] : [start + 1, close]);
    lines.lastIndex = Math.max(lines.lastIndex, close + 1 + tail.length);
  }
  return spans;
}

/** Every string of JSON or HCL that is not a key, and every here-document. */
function strings(text: string): Span[] {
  const tokens = /"([^"\\\r\n]*(?:\\.[^"\\\r\n]*)*)("[ \t]*[:=])?"?|(<<-?(\w+)\r?\n)([^]*?)(?:\r?\n[ \t]*\4\b|$)/g;
  return [...text.matchAll(tokens)].flatMap(({ 1: string, 2: joint, 3: opening = '', 5: body = '', index }): Span[] => {
    if (string === undefined) return [[index + opening.length, index + opening.length + body.length]];
    return joint ? [] : [[index + 1, index + 1 + string.length]];
  });
}

const matching =
  (pattern: RegExp) =>
  (text: string): Span[] =>
    spansOf(pattern, text);

const FINDERS: Record<CredentialFormat, (text: string) => Span[]> = {
  variables: (text) => variables(text, false),
  shell: (text) => variables(text, true),
  strings,
  key: matching(
    /^([ \t]*(?:(?:PuTTY-User-Key-File-\d|Encryption|Comment|(?:Public|Private)-(?:Lines|MAC)): )?)(?!-----(?:BEGIN|END) [A-Z\d ]+-----[ \t]*$)\S.*/gm,
  ),
  yaml: (text) =>
    /^\s*\{/.test(text)
      ? strings(text)
      : spansOf(/^([ \t]*(?:- )?(?:[\w.-]+:[ \t]+)?)(?!(?:- )?[\w.-]+:(?:\s|$)|#|---|- )\S.*/gm, text),
  netrc: matching(/(\b(?:login|password|account)\s+)(?:"[^"\r\n]*"|\S+)/g),
  pgpass: matching(/^((?:(?:[^:\\\s]|\\.)*:){4}|[^:\s]*:|(?!#)).+/gm),
  urls: matching(/^(\w+:\/\/)(?:.+(?=@)|(?!.*@).+)|^(?!\w+:\/\/).+/gm),
  registry: matching(/((?:_auth(?:Token)?|password|token)[ \t]*[=:][ \t]*)(?!["']?\$\{)\S.*/gi),
};

export const findCredentialValues = (format: CredentialFormat, text: string): Span[] => FINDERS[format](text);
