import type { SyntaxProblem } from '@/code-index/language-kit/symbols';
import type { Verdict } from '@/code-index/parse/verdict';
import { countNewlines } from './lines';

/** Tools read these with comments and trailing commas. */
const LENIENT_JSON =
  /\.jsonc$|[tj]sconfig[^/]*$|(^|\/)(\.|(turbo|deno|biome|nx|rush|devcontainer|api-extractor|typedoc|tslint|cspell|jsr|wrangler|launchSettings|appsettings(\.\w+)?|language-configuration)\.json$)/;
const STRICT_JSON = /(^|\/)(package(-lock)?|composer)\.json$/;
const TEMPLATE_TAG = /(?<!\$)\{\{|\{%|<%/;

/** Whether a program such as Helm or Jinja must fill the text in before it can be parsed. */
export function isTemplate(path: string, text: string): boolean {
  const hasQuoteInTag = !/\.jsonc?$/i.test(path) && /(?<!\$)\{\{[^{}\n]*"/.test(text);
  return hasQuoteInTag || TEMPLATE_TAG.test(text.replace(/"(?:[^"\\\n]|\\.)*"|(?<=[:=-] )'[^'\n]*'/g, ''));
}

/** Many programs allow comments in their JSON, so in a file of no known kind a comment is only a doubt. */
export async function jsonVerdict(path: string, text: string): Promise<Verdict> {
  const { visit, printParseErrorCode } = await import('jsonc-parser');
  function problemsIf(isLenient: boolean): SyntaxProblem[] {
    const problems: SyntaxProblem[] = [];
    const onError = (code: number, offset: number, _length: number, _line: number, column: number): void => {
      if (problems.length > 100) return;
      problems.push({ line: countNewlines(text, offset) + 1, column: column + 1, message: printParseErrorCode(code) });
    };
    visit(text, { onError }, { disallowComments: !isLenient, allowTrailingComma: isLenient, allowEmptyContent: true });
    return problems;
  }
  const isStrict = STRICT_JSON.test(path);
  const problems = problemsIf(!isStrict && LENIENT_JSON.test(path));
  if (problems.length > 0 && isTemplate(path, text)) return { errors: [], doubts: problems };
  const hasComment = !isStrict && problems.some(({ message }) => message === 'InvalidCommentToken');
  return hasComment ? { errors: problemsIf(true), doubts: problems } : { errors: problems, doubts: [] };
}
