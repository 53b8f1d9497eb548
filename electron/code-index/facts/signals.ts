import type { FactRules } from '../language-kit/language';
import type { SourceText } from '../language-kit/source-text';

export function findSignals(source: SourceText, rules: FactRules) {
  const linesOf = (patterns: RegExp[] = []): number[] => source.findAll(patterns).map(({ line }) => line);
  const tests = linesOf(rules.testCases);
  return {
    /** Test cases as written; a parameterised one counts once. */
    tests: tests.length,
    firstTest: tests[0],
    /** What follows this line is compiled only for tests. */
    testsFrom: linesOf(rules.testsFrom)[0],
    disabledTests: tests.length > 0 ? linesOf(rules.disabledTests) : [],
    /** The line where the file starts a program. */
    start: linesOf(rules.programStarts)[0],
    swallowedErrors: linesOf(rules.swallowedErrors),
    generated: /@generated\b|generated\b.{0,80}do not (edit|modify)|auto-?generated (by|file|from)/i.test(
      source.text.slice(0, 600).split(/\n\s*\n\w/, 1)[0] ?? '',
    ),
    /** The indentation of the first line that opens a block. */
    indent: /^(?:(?![\s*#/]).{0,200}[{:]|(?:module|class|def) .{0,200})\n+(\t| {2,8})[^\s*]/m.exec(source.text)?.[1],
  };
}
