import { countUpTo, lineStartsOf } from '../../language-kit/offsets';
import type { SyntaxProblem } from '../../language-kit/symbols';

const MAX_PROBLEMS = 20;
/** Strings, comments, joined lines, brackets and line breaks: all that decides where a statement ends. */
const TOKEN =
  /"""[^"\\]*(?:(?:\\[^]|"(?!""))[^"\\]*)*"""|'''[^'\\]*(?:(?:\\[^]|'(?!''))[^'\\]*)*'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|#.*|\\\n|[()[\]{}\n]/g;

/** Each statement's offset and text, without its closing comment. */
function* statements(text: string): Generator<[offset: number, code: string]> {
  let [start, depth, commentAt] = [0, 0, -1];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth += 1;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    else if (depth === 0 && token[0] === '#') commentAt = index;
    else if (depth === 0 && token === '\n') {
      const code = text.slice(start, commentAt < 0 ? index : commentAt).trimEnd();
      if (code) yield [start, code];
      [start, commentAt] = [index + 1, -1];
    }
  }
}

/** The commonest damage that an edit does to Python, and one that its tree-sitter grammar accepts. */
export function indentationErrors(source: string): SyntaxProblem[] {
  const text = `${source.replaceAll('\r\n', '\n')}\n`;
  const lineStarts = lineStartsOf(text);
  const problems: SyntaxProblem[] = [];
  const levels = [''];
  let opener: number | undefined;
  const report = (offset: number, message: string) =>
    problems.push({ line: countUpTo(lineStarts, offset), column: 1, message });

  for (const [offset, code] of statements(text)) {
    const indent = /^\f*([ \t]*)/.exec(code)?.[1] ?? '';
    const current = levels.at(-1) ?? '';
    if (indent.length > current.length && indent.startsWith(current)) {
      if (opener === undefined) report(offset, 'Unexpected indent');
      levels.push(indent);
    } else if (!levels.includes(indent)) report(offset, 'The indentation matches no outer level');
    else {
      if (opener !== undefined) report(offset, 'Expected an indented block');
      levels.length = levels.indexOf(indent) + 1;
    }
    if (problems.length >= MAX_PROBLEMS) return problems;
    opener = code.endsWith(':') ? offset : undefined;
  }
  if (opener !== undefined) report(opener, 'Expected an indented block');
  return problems;
}
