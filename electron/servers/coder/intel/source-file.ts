import { DeckhandError } from '@shared/errors';
import type { ParsedSource } from '@/code-index/language-kit/symbols';
import { parseSource } from '@/code-index/parse/parse';
import { maskingOf } from '../../host/masked-answers';
import type { ToolContext } from '../../host/tool';
import { openFile, type OpenFile } from '../changes/open-file';
import { withMasks } from '../secrets/stand-ins';
import { withLf } from '../text/lines';
import { MAX_PARSED_LENGTH } from '../text/syntax-check';
import type { IntelInput } from './input';

export interface SourceFile extends ParsedSource {
  file: OpenFile;
  /** The text as the caller may see it, with LF line ends. The symbols' offsets refer to it. */
  view: string;
}

/** Parses the file as it is now. The index only says where to look: its text is masked, and may be behind. */
export async function openSource(path: string, { encoding }: IntelInput, context: ToolContext): Promise<SourceFile> {
  const { root } = await context.workspace();
  const file = await openFile(root, path, { encoding, masking: maskingOf(context, 'source') });
  const view = withLf(file.hasSecrets ? withMasks(file.text) : file.text);
  const parsed = view.length <= MAX_PARSED_LENGTH ? await parseSource(file.path, view) : undefined;
  if (parsed) return { ...parsed, file, view };
  throw new DeckhandError(
    'unsupported_language',
    `${file.path} is not in a language that is parsed, or is too large.`,
    'Use search_text, read_files and apply_edits on it.',
  );
}

/** For a file among many, where one that has gone or cannot be parsed must not fail the rest. */
export async function trySource(
  path: string,
  input: IntelInput,
  context: ToolContext,
): Promise<SourceFile | undefined> {
  return openSource(`./${path}`, input, context).catch(() => undefined);
}
