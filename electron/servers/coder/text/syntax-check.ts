import type { SyntaxProblem } from '@/code-index/language-kit/symbols';
import type { Verdict } from '@/code-index/parse/verdict';
import { withoutBom } from '@/platform/files/text-files';
import { jsonVerdict } from './data-syntax';

/** Parsing runs on the server's own thread, and files past this size are generated. */
export const MAX_PARSED_LENGTH = 1_000_000;
const MAX_FINDINGS = 5;

export interface SyntaxCheck {
  /** Left out where the check cannot tell. */
  ok?: boolean;
  findings: SyntaxProblem[];
  unsure_lines?: number[];
  note?: string;
}

async function sourceVerdict(path: string, text: string): Promise<Verdict | undefined> {
  const { languageOf } = await import('@/code-index/languages');
  const grammar = languageOf(path)?.grammar;
  if (!grammar) return undefined;
  const [{ syntaxErrors }, { verdictOn }] = await Promise.all([
    import('@/code-index/parse/parse'),
    import('@/code-index/parse/verdict'),
  ]);
  const objections = await syntaxErrors(path, text);
  if (!objections) return undefined;
  if (objections.length === 0) return { errors: grammar.moreErrors?.(text) ?? [], doubts: [] };
  if (grammar.confirmedBy !== 'bash') return verdictOn(path, text, objections);
  const { shellProblems } = await import('./shell-syntax');
  const errors = await shellProblems(text).catch(() => undefined);
  return { errors: errors ?? [], doubts: errors?.length === 0 ? [] : objections };
}

export async function verdictOf(path: string, text: string): Promise<Verdict | undefined> {
  if (text.length > MAX_PARSED_LENGTH) return undefined;
  try {
    return await (/\.jsonc?$/i.test(path) ? jsonVerdict : sourceVerdict)(path, withoutBom(text));
  } catch {
    // The file is written by now, so a parser that gives up must not make the edit look failed.
    return undefined;
  }
}

/** Each old problem excuses one new one: for choice on an unchanged line, else any that reads the same. */
function added(old: SyntaxProblem[], now: SyntaxProblem[], oldLines: string[], newLines: string[]): SyntaxProblem[] {
  const known = [...old];
  let problems = now;
  for (const needsSameLine of [true, false]) {
    problems = problems.filter(({ line, message }) => {
      const index = known.findIndex(
        (each) => each.message === message && (!needsSameLine || oldLines[each.line - 1] === newLines[line - 1]),
      );
      return index < 0 || known.splice(index, 1).length === 0;
    });
  }
  return problems;
}

/** Undefined if the file is not checked. Errors that were there before, or gaps in a grammar, do not count. */
export async function newSyntaxErrors(path: string, before: string, after: string): Promise<SyntaxCheck | undefined> {
  const now = await verdictOf(path, after);
  if (!now) return undefined;
  if (now.errors.length + now.doubts.length === 0) return { ok: true, findings: [] };
  const old = await verdictOf(path, before);
  const lines = [before.split('\n'), after.split('\n')] as const;
  const errors = added(old?.errors ?? [], now.errors, ...lines).slice(0, MAX_FINDINGS);
  const doubts = added(old?.doubts ?? [], now.doubts, ...lines).slice(0, MAX_FINDINGS);
  // A parser stops at an old error. The file is broken then, and only the grammar sees what else the edit broke.
  const findings = errors.length === 0 && now.errors.length > 0 ? doubts : errors;
  if (findings.length > 0 || doubts.length === 0) return { ok: findings.length === 0, findings };
  return {
    findings: [],
    unsure_lines: [...new Set(doubts.map(({ line }) => line))],
    note: 'The check cannot follow these lines, which may well be valid.',
  };
}
