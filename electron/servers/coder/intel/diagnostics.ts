import { join } from 'node:path';
import { languageOf } from '@/code-index/languages';
import { isInScope } from '@/code-index/symbols/scope';
import type { Problem } from '@/engine/language-servers/requests';
import { relativePosix } from '@/platform/files/paths';
import { compareText } from '@/platform/text/strings';
import type { ToolContext } from '../../host/tool';
import { statIfPresent } from '../common/file-errors';
import { existingLocation } from '../common/locations';
import { fitting } from '../common/reply-size';
import { findRepository } from '../git/repository';
import { readEntries } from '../git/status';
import { listFiles } from '../scan/scope';
import { verdictOf } from '../text/syntax-check';
import type { IntelInput } from './input';
import { Listing } from './listing';
import { scopeOf } from './scope';
import { askServer } from './servers/ask';
import { byServer, choiceFor } from './servers/choice';

const MAX_FILES = 200;
const DEFAULT_LIMIT = 100;

/** One file, those in a folder, or those that differ from the last commit. */
async function chosenFiles(root: string, input: IntelInput, signal: AbortSignal): Promise<string[]> {
  const named = input.file_path && existingLocation(root, input.file_path);
  if (named && !named.isFolder) return [relativePosix(root, named.location)];
  const scope = scopeOf(root, input);
  async function changed(): Promise<string[]> {
    const repository = await findRepository(root, undefined);
    const { entries } = await readEntries(repository, ['--untracked-files=all', '--', '.']);
    const locations = entries.map(({ path }) => join(repository.folder, path));
    return locations
      .filter((location) => statIfPresent(location)?.isFile())
      .map((location) => relativePosix(root, location));
  }
  const search = { scope: { include_generated: false, include_dot_dirs: true }, args: ['--files'], signal };
  const paths = named ? (await listFiles(root, search)).paths : await changed();
  return paths.filter((path) => isInScope(scope, path) && (languageOf(path)?.grammar || choiceFor(path))).sort();
}

export async function diagnostics(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  const paths = await chosenFiles(root, input, context.signal);
  const files = paths.slice(0, MAX_FILES).map((path) => ({ path }));
  const listing = new Listing(context, input.encoding);
  const [problems, unchecked]: [Problem[], string[]] = [[], paths.slice(MAX_FILES)];
  const [by, notes] = [new Set<string>(), new Set<string>()];

  async function checkSyntax(path: string): Promise<void> {
    const lines = await listing.linesOf(path);
    const verdict = lines.length > 0 ? await verdictOf(path, lines.join('\n')) : undefined;
    problems.push(...(verdict?.errors ?? []).map((problem) => ({ ...problem, path, severity: 'error' as const })));
    if (!verdict || (verdict.errors.length === 0 && verdict.doubts.length > 0)) unchecked.push(path);
  }
  const groups = [
    ...byServer(root, files),
    ...files.flatMap((file) => (choiceFor(file.path) ? [] : [[file] as const])),
  ];
  const checks = groups.map(async (group) => {
    const own = group.map(({ path }) => path);
    const asked = await askServer(context, group[0].path, 'problems', own);
    by.add('why' in asked ? 'syntax' : asked.server);
    if ('why' in asked) {
      notes
        .add('Where no server answered, only the syntax was checked: code_get_diagnostics runs the compiler.')
        .add(asked.why);
      for (const path of own) await checkSyntax(path);
    } else {
      problems.push(...asked.answer.problems);
      unchecked.push(...asked.answer.unchecked);
    }
  });
  await Promise.all(checks);

  problems.sort((a, b) => compareText(a.severity, b.severity) || compareText(a.path, b.path) || a.line - b.line);
  const shown = fitting(problems.slice(input.offset, input.offset + (input.limit ?? DEFAULT_LIMIT)));
  const end = input.offset + shown.length;
  const warnings = shown.filter(({ severity }) => severity === 'warning');
  return {
    resolved_by: [...by].sort().join(', ') || undefined,
    files_checked: paths.length - unchecked.length,
    errors: await listing.problems(shown.filter(({ severity }) => severity === 'error')),
    warnings: warnings.length > 0 ? await listing.problems(warnings) : undefined,
    unchecked_files: unchecked.length > 0 ? fitting(unchecked, 2000) : undefined,
    ...(end < problems.length && { total: problems.length, next_offset: end }),
    truncated: end < problems.length || unchecked.length > 0 || undefined,
    note:
      paths.length === 0 && !input.file_path
        ? 'No source file differs from the last commit.'
        : [...notes].join(' ') || undefined,
  };
}
