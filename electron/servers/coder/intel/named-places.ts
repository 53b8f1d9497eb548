import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Reference } from '@/code-index/language-kit/symbols';
import { findReferences } from '@/code-index/parse/parse';
import { isInScope, type Scope } from '@/code-index/symbols/scope';
import { filesWithWords, onlyExtensions } from '@/platform/text/whole-word';
import type { ToolContext } from '../../host/tool';
import { listFiles } from '../scan/scope';
import type { IntelInput } from './input';
import { inOrder } from './listing';
import { type SourceFile, trySource } from './source-file';

const MAX_FILES = 2000;

export interface NamedIn {
  source: SourceFile;
  references: Reference[];
}

/** The project's files that hold `name` as a word, with the tests last. Without `extensions`, those of any kind. */
export async function filesNaming(root: string, name: string, extensions: string[] | undefined, signal: AbortSignal) {
  const { cutShort, problems, paths } = await listFiles(root, {
    scope: { include_generated: false, include_dot_dirs: true },
    args: [...filesWithWords([name.replace(/[\0\r\n]/g, ' ')]), ...(extensions ? onlyExtensions(extensions) : [])],
    signal,
  });
  const ordered = inOrder(paths.map((path) => ({ path, line: 1, column: 1 }))).map(({ path }) => path);
  return { paths: ordered, gap: cutShort || problems.length > 0 ? 'Not every file could be searched.' : undefined };
}

/** Where `name` stands as an identifier, whatever it means there. */
export async function namedPlaces(
  { name, extensions, scope }: { name: string; extensions: string[]; scope: Scope },
  input: IntelInput,
  context: ToolContext,
): Promise<{ files: NamedIn[]; gap: string | undefined }> {
  const { signal } = context;
  const { root } = await context.workspace();
  const found = await filesNaming(root, name, extensions, signal);
  const paths = found.paths.filter((path) => isInScope(scope, path));
  const [files, unparsed]: [NamedIn[], string[]] = [[], []];
  for (const path of paths.slice(0, MAX_FILES)) {
    await nextTurn(undefined, { signal });
    const source = await trySource(path, input, context);
    const references = source && (await findReferences(path, source.view, name));
    if (source && references) files.push({ source, references });
    else unparsed.push(path);
  }
  const gaps = [
    found.gap,
    paths.length > MAX_FILES &&
      `Only the first ${MAX_FILES} files with the name were read: keep to a folder with file_path.`,
    unparsed.length > 0 && `These files hold the name and could not be parsed: ${unparsed.slice(0, 20).join(', ')}.`,
  ];
  return { files, gap: gaps.filter(Boolean).join(' ') || undefined };
}
