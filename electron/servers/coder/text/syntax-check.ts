import type { SyntaxProblem } from '@/code-index/language-kit/symbols';
import { withoutBom } from '@/platform/files/text-files';
import { countNewlines } from './lines';

/** Parsing runs on the server's own thread, and files past this size are generated. */
export const MAX_PARSED_LENGTH = 1_000_000;
const MAX_FINDINGS = 5;
/** Tools read these with comments and trailing commas. */
const LENIENT_JSON = /\.jsonc$|[tj]sconfig[^/]*$|(^|\/)\./;

async function jsonErrors(path: string, text: string): Promise<SyntaxProblem[]> {
  const { visit, printParseErrorCode } = await import('jsonc-parser');
  const lenient = LENIENT_JSON.test(path);
  const problems: SyntaxProblem[] = [];
  const onError = (code: number, offset: number, _length: number, _line: number, column: number): void => {
    if (problems.length > 100) return;
    problems.push({ line: countNewlines(text, offset) + 1, column: column + 1, message: printParseErrorCode(code) });
  };
  visit(text, { onError }, { disallowComments: !lenient, allowTrailingComma: lenient, allowEmptyContent: true });
  return problems;
}

async function errorsOf(path: string, text: string): Promise<SyntaxProblem[] | undefined> {
  if (text.length > MAX_PARSED_LENGTH) return undefined;
  try {
    if (/\.jsonc?$/.test(path)) return await jsonErrors(path, withoutBom(text));
    const { languageOf } = await import('@/code-index/languages');
    const grammar = languageOf(path)?.grammar;
    if (!grammar) return undefined;
    const { syntaxErrors } = await import('@/code-index/parse/parse');
    const problems = await syntaxErrors(path, withoutBom(text));
    return problems?.length === 0 && grammar.moreErrors ? grammar.moreErrors(withoutBom(text)) : problems;
  } catch {
    // The file is written by now, so a parser that gives up must not make the edit look failed.
    return undefined;
  }
}

/** Undefined if the file is not checked. Errors that were there before, or gaps in a grammar, do not count. */
export async function newSyntaxErrors(path: string, before: string, after: string) {
  let findings = await errorsOf(path, after);
  if (!findings) return undefined;
  if (findings.length > 0) {
    const known = (await errorsOf(path, before)) ?? [];
    const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
    // Each old error excuses one new one: for choice on an unchanged line, else any that reads the same.
    for (const needsSameLine of [true, false]) {
      findings = findings.filter(({ line, message }) => {
        const index = known.findIndex(
          (old) => old.message === message && (!needsSameLine || oldLines[old.line - 1] === newLines[line - 1]),
        );
        return index < 0 || known.splice(index, 1).length === 0;
      });
    }
  }
  return { ok: findings.length === 0, findings: findings.slice(0, MAX_FINDINGS) };
}
