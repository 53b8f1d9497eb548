import { describeSymbol } from '@/code-index/symbols/describe';
import { excerpt, head } from '@/platform/text/excerpt';
import { requiredParameter } from '../../host/required';
import { sessionEngine } from '../../host/session-engine';
import type { ToolContext } from '../../host/tool';
import { fitting, MAX_REPLY_LENGTH } from '../common/reply-size';
import { countNewlines } from '../text/lines';
import { diagnostics } from './diagnostics';
import { editSymbol } from './edit-symbol';
import { findSymbol, sourceStart } from './find-symbol';
import type { IntelInput } from './input';
import { callers, definition, implementations, references } from './lookups';
import { renameSymbol } from './rename-symbol';
import { scopeOf } from './scope';
import { openSource } from './source-file';
import { indexWarnings } from './warnings';

type Action = (root: string, input: IntelInput, context: ToolContext) => Promise<object>;

const index: Action = async (root, _input, { session }) => {
  const result = await sessionEngine(session, root)('index');
  if ('partial' in result) return result;
  const { skipped, ...counts } = result;
  return { ...counts, skipped_count: skipped.length, skipped: fitting(skipped, 2000) };
};

const searchCode: Action = async (root, input, { session }) => {
  const { offset, auto_index: autoIndex } = input;
  const limit = Math.min(input.limit ?? 10, 50);
  const query = { query: requiredParameter(input, 'query'), scope: scopeOf(root, input), offset, limit, autoIndex };
  const found = await sessionEngine(session, root)('searchCode', query);
  return { ...found, warnings: await indexWarnings(root, session, query.query, found.results.length > 0) };
};

const repositoryMap: Action = async (root, input, { session }) => {
  const { query, max_tokens: maxTokens, auto_index: autoIndex } = input;
  const map = await sessionEngine(session, root)('repositoryMap', {
    query,
    scope: scopeOf(root, input),
    maxTokens,
    autoIndex,
  });
  return { ...map, warnings: await indexWarnings(root, session, query ?? '', true) };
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
    ...found.lag,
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
  find_definition: definition,
  find_implementations: implementations,
  find_callers: callers,
  diagnostics,
  rename_symbol: renameSymbol,
  outline,
  repo_map: repositoryMap,
  replace_symbol: editSymbol,
  insert_before_symbol: editSymbol,
  insert_after_symbol: editSymbol,
};
