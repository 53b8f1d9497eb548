import { readFile } from 'node:fs/promises';
import { DeckhandError } from '@shared/errors';
import type { SyntaxProblem } from '@/code-index/language-kit/symbols';
import { PARSED_EXTENSIONS } from '@/code-index/languages';
import { stampOf } from '@/code-index/walk';
import { relativePosix } from '@/platform/files/paths';
import { decodeText } from '@/platform/files/text-files';
import { maskingOf } from '../../host/masked-answers';
import type { ToolContext } from '../../host/tool';
import { existingLocation } from '../common/locations';
import { fileNamer } from '../secrets/file-names';
import { withoutQuotes } from '../secrets/file-secrets';
import { isTemplate } from '../text/data-syntax';
import { shellProblems } from '../text/shell-syntax';
import { MAX_PARSED_LENGTH, newSyntaxErrors } from '../text/syntax-check';
import type { Diagnostic } from './diagnostics';
import { filesUnder } from './list-files';

/** The checks that run nothing of the project's, and the files that each one parses. */
export const SWEEPS = new Map([
  ['syntax', new RegExp(`\\.(jsonc?|ya?ml|toml|${PARSED_EXTENSIONS.join('|')})$`, 'i')],
  ['json_parse', /\.jsonc?$/i],
  ['yaml_parse', /\.ya?ml$/i],
  ['toml_parse', /\.toml$/i],
  ['shell_syntax', /\.(ba)?sh$/],
]);

const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';

async function configProblems(file: string, text: string): Promise<SyntaxProblem[]> {
  if (/\.ya?ml$/i.test(file)) {
    const errors = (await import('yaml')).parseAllDocuments(text).flatMap((document) => document.errors);
    return errors.slice(0, 5).map(({ linePos, message }) => {
      return { line: linePos?.[0].line ?? 1, column: linePos?.[0].col ?? 1, message: firstLine(message) };
    });
  }
  const { parse, TomlError } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return [{ line: error.line, column: error.column, message: firstLine(error.message) }];
  }
}

/** Undefined where the check cannot tell. */
async function problemsOf(file: string, text: string, check: string): Promise<SyntaxProblem[] | undefined> {
  if (check === 'shell_syntax') return shellProblems(text);
  if (/\.(ya?ml|toml)$/i.test(file)) {
    const problems = await configProblems(file, text);
    return problems.length > 0 && isTemplate(file, text) ? undefined : problems;
  }
  const result = await newSyntaxErrors(file, '', text);
  return result?.ok === undefined ? undefined : result.findings;
}

/** By check and location. An agent checks again after each fix, and then only what it changed is parsed. */
const checked = new Map<string, { stamp: string; problems: SyntaxProblem[] }>();

async function currentProblems(root: string, location: string, check: string): Promise<SyntaxProblem[] | undefined> {
  const file = relativePosix(root, location);
  const state = stampOf(root, file);
  if (!state || state.size > MAX_PARSED_LENGTH) return undefined;
  const known = checked.get(`${check} ${location}`);
  if (known?.stamp === state.stamp) return known.problems;
  const text = decodeText(await readFile(location));
  const problems = await problemsOf(file, text, check);
  if (problems) checked.set(`${check} ${location}`, { stamp: state.stamp, problems });
  return problems;
}

/** Parses every file at `path` whose language is known. */
export async function sweepSyntax(root: string, path: string, check: string, timeoutMs: number, context: ToolContext) {
  const { signal } = context;
  const namesOf = maskingOf(context) && fileNamer(root);
  const deadline = Date.now() + timeoutMs;
  const diagnostics: Diagnostic[] = [];
  const unchecked: string[] = [];
  let [file_count, timed_out] = [0, false];
  const given = existingLocation(root, path);
  for (const location of given.isFolder ? await filesUnder(given.location, signal, true) : [given.location]) {
    signal.throwIfAborted();
    timed_out = Date.now() > deadline;
    if (timed_out) break;
    if (!SWEEPS.get(check)?.test(location)) continue;
    let problems = await currentProblems(root, location, check);
    if (namesOf && problems?.length) {
      const names = namesOf(relativePosix(root, location));
      problems = withoutQuotes(names, decodeText(await readFile(location)), problems);
    }
    if (problems) file_count += 1;
    else unchecked.push(relativePosix(root, location));
    for (const problem of problems ?? [])
      diagnostics.push({ file: relativePosix(root, location), ...problem, severity: 'error' });
  }
  const left =
    unchecked.length > 0 ? { unchecked_count: unchecked.length, unchecked_files: unchecked.slice(0, 20) } : {};
  if (file_count > 0 || timed_out) return { diagnostics, file_count, timed_out, ...left };
  throw new DeckhandError(
    'nothing_to_check',
    `The check ${check} found no file that it can parse in ${path === '.' ? 'the workspace' : path}.`,
    'Pass another path or check. Ignored and very large files are left out.',
    left,
  );
}
