import { reindex } from '@/code-index/reindex';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { excerpt, fitting, head, MAX_REPLY_LENGTH } from '../reply-size';
import { countNewlines } from '../text/lines';
import { editSymbol } from './edit-symbol';
import { findSymbol, sourceStart } from './find-symbol';
import type { IntelInput } from './input';
import { references } from './references';
import { repositoryMap } from './repo-map';
import { searchCode } from './search-code';
import { openSource } from './source-file';
import { describeSymbol } from './workspace-code';

type Action = (root: string, input: IntelInput, context: ToolContext) => Promise<object>;

const index: Action = async (root, _input, { signal }) => {
  const { skipped, ...counts } = await reindex(root, { signal });
  return { ...counts, skipped_count: skipped.length, skipped: fitting(skipped, 2000) };
};

const getSymbol: Action = async (root, input, context) => {
  const found = await findSymbol(root, input, context);
  const { source, symbol } = found;
  const whole = source.view.slice(sourceStart(found), symbol.end);
  const shown = head(whole, MAX_REPLY_LENGTH);
  return {
    path: source.file.path,
    language: source.language,
    ...describeSymbol(symbol),
    containing_type: symbol.parent,
    doc: symbol.docLine < symbol.startLine ? excerpt(symbol.doc, 1000) : undefined,
    source: shown,
    warning: source.file.isEncodingKnown
      ? undefined
      : 'The file is not UTF-8. Pass its encoding to see all characters.',
    ...(shown !== whole && {
      source_truncated: true,
      hint: `Read the rest with read_files from line ${symbol.startLine + countNewlines(shown)}.`,
    }),
  };
};

const outline: Action = async (_root, input, context) => {
  const { file, language, symbols, errors } = await openSource(requiredParameter(input, 'file_path'), input, context);
  const shown = fitting(symbols.slice(input.offset).map(describeSymbol));
  const end = input.offset + shown.length;
  return {
    path: file.path,
    language,
    symbols: shown,
    syntax_errors: errors.length > 0 ? errors : undefined,
    next_offset: end < symbols.length ? end : undefined,
  };
};

export const ACTIONS: Record<IntelInput['action'], Action> = {
  index,
  navigate: (root, input, context) =>
    ACTIONS[requiredParameter(input, 'navigate_action') as IntelInput['action']](root, input, context),
  search_code: searchCode,
  get_symbol: getSymbol,
  find_references: references,
  outline,
  repo_map: repositoryMap,
  replace_symbol: editSymbol,
  insert_before_symbol: editSymbol,
  insert_after_symbol: editSymbol,
};
