import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Reference } from '@/code-index/language-kit/symbols';
import { PARSED_EXTENSIONS } from '@/code-index/languages';
import { findReferences } from '@/code-index/parse/parse';
import { enclosing } from '@/code-index/symbols/describe';
import { dottedName, lastName } from '@/code-index/symbols/names';
import { isInScope } from '@/code-index/symbols/scope';
import { excerpt } from '@/platform/text/excerpt';
import { compareText, escapeRegex } from '@/platform/text/strings';
import { isTestPath } from '@/platform/text/test-paths';
import { maskingOf } from '../../host/masked-answers';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { listFiles } from '../scan/scope';
import type { IntelInput } from './input';
import { scopeOf } from './scope';
import { type SourceFile, trySource } from './source-file';

const CALLABLE = ['function', 'method'];
const TYPES = ['class', 'interface', 'struct', 'enum', 'trait', 'impl'];
const inAnyCase = (text: string): string => text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const ONLY_SOURCE = [`--type-add=source:*.{${PARSED_EXTENSIONS.map(inAnyCase).join()}}`, '--type=source'];
const IMPORT_LINE = /^\s*(import|from|use|using|export .*from)\b/;

function describeReference({ file, view, symbols }: SourceFile, name: string, { line, column, start, end }: Reference) {
  const lineEnd = view.indexOf('\n', end);
  const text = view.slice(start - column + 1, lineEnd < 0 ? undefined : lineEnd);
  const around = enclosing(symbols, line);
  const defines =
    around.some((symbol) => symbol.name === name && symbol.line === line) && text.indexOf(name) === column - 1;
  return {
    path: file.path,
    line,
    column,
    target: name,
    kind: defines
      ? 'definition'
      : IMPORT_LINE.test(text) && view[end] !== '('
        ? 'import'
        : view[end] === '('
          ? 'call'
          : 'reference',
    snippet: excerpt(text.slice(Math.max(0, column - 150)).trim(), 250),
    enclosing_type: around.find(({ kind }) => TYPES.includes(kind))?.qualifiedName,
    enclosing_method: around.find(({ kind }) => CALLABLE.includes(kind))?.name,
  };
}

/** Parses only as many of the files that hold the name as one page needs. Tests come last. */
export async function references(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const { signal } = context;
  const symbol = requiredParameter(input, 'symbol');
  const name = lastName(dottedName(symbol)).replace(/[\0\r\n]/g, ' ');
  const scope = scopeOf(root, input);
  const { cutShort, problems, ...listed } = await listFiles(root, {
    scope: { include_generated: false, include_dot_dirs: true },
    args: ['--files-with-matches', '-F', '-w', `--regexp=${name}`, ...ONLY_SOURCE],
    signal,
  });
  const paths = listed.paths.filter((path) => isInScope(scope, path));
  paths.sort((a, b) => Number(isTestPath(a)) - Number(isTestPath(b)) || compareText(a, b));

  const { offset, limit } = input;
  const page: object[] = [];
  const unparsed: string[] = [];
  let [seen, filesSeen] = [0, 0];
  for (const path of paths) {
    if (seen > offset + limit) break;
    await nextTurn(undefined, { signal });
    const source = await trySource(path, input, context);
    if (source?.file.hasSecrets && !new RegExp(`(?<!\\w)${escapeRegex(name)}(?!\\w)`).test(source.view)) continue;
    filesSeen += 1;
    const found = source && (await findReferences(path, source.view, name));
    if (!source || !found) unparsed.push(path);
    else {
      const wanted = found.slice(Math.max(0, offset - seen), Math.max(0, offset + limit - seen));
      page.push(...wanted.map((reference) => describeReference(source, name, reference)));
      seen += found.length;
    }
  }
  const hasMore = seen > offset + limit;
  return {
    symbol,
    reference_type: 'syntactic',
    references: page,
    // A file that was not opened may have the name only inside a secret, and a count would give that away.
    files_with_name: !maskingOf(context) ? paths.length : hasMore ? undefined : filesSeen,
    truncated: hasMore || cutShort !== undefined || problems.length > 0,
    next_offset: hasMore ? offset + limit : undefined,
    unparsed_files: unparsed.length > 0 ? unparsed.slice(0, 20) : undefined,
  };
}
