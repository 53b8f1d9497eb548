import { DeckhandError } from '@shared/errors';
import { languageOf } from '@/code-index/languages';
import { MAX_PROBLEMS, parseSource } from '@/code-index/parse/parse';
import { maskingOf } from '../../host/masked-answers';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { reportFiles } from '../changes/report';
import { cutsStandIn, keepingSecrets } from '../secrets/stand-ins';
import { withNewComment } from '../text/doc-comment';
import { lineOffset, type Replacement, spliceKeepingLineEnds, withLf } from '../text/lines';
import { asWideText, cutsCharacter, encodingRequired } from '../text/unknown-encoding';
import { findSymbol, type FoundSymbol, sourceStart, stillIndexing } from './find-symbol';
import type { IntelInput } from './input';
import { newErrors } from './new-errors';

/** Shifting the lines here could change a multi-line string, so a body at the wrong depth is refused. */
function indented(body: string, indentation: string): string {
  if (!indentation || /^\s/.test(body)) return body;
  if (!body.includes('\n')) return indentation + body;
  throw new DeckhandError(
    'invalid_input',
    `The symbol is indented by ${JSON.stringify(indentation)}, and the first line of body is not.`,
    'Indent every line of body as it should stand in the file, like the source from get_symbol.',
  );
}

function notSeparate({ symbol }: FoundSymbol): DeckhandError {
  return new DeckhandError(
    'symbol_not_separate',
    `${symbol.qualifiedName} is declared in one statement with other code, which this edit would change.`,
    'Use apply_edits.',
  );
}

/** Around what it cannot parse, the grammar guesses where a symbol starts and ends. */
function requireSureExtent({ source: { errors, file }, symbol }: FoundSymbol): void {
  const isUnlisted = errors.length >= MAX_PROBLEMS && errors.every(({ line }) => line < symbol.startLine);
  if (!isUnlisted && !errors.some(({ line }) => line >= symbol.startLine && line <= symbol.endLine)) return;
  throw new DeckhandError(
    'symbol_not_parsed',
    `The code of ${symbol.qualifiedName} does not parse, so it is not certain where it ends.`,
    file.isEncodingKnown ? 'Use apply_edits.' : 'The file is not UTF-8: pass its encoding, or use apply_edits.',
  );
}

function replacementFor(found: FoundSymbol, input: IntelInput): Replacement {
  const { source, symbol } = found;
  const { view } = source;
  const start = sourceStart(found);
  // Some symbols, such as C macros, end with their line break.
  const end = view[symbol.end - 1] === '\n' ? symbol.end - 1 : symbol.end;
  const body = indented(withLf(requiredParameter(input, 'body')).replace(/\n$/, ''), view.slice(start, symbol.start));
  if (input.action === 'replace_symbol') {
    if (source.symbols.some((other) => other !== symbol && other.start === symbol.start && other.end === symbol.end)) {
      throw notSeparate(found);
    }
    // The separator after a C struct or an object's method is not part of the symbol, but people write it.
    const repeatsSeparator = /[;,]$/.test(body) && view[end] === body.at(-1);
    const top = view[start - 1] === '\n' ? (lineOffset(view, symbol.docLine) ?? start) : start;
    const commented = top < start ? withNewComment(source.file.path, view.slice(top, start), body) : undefined;
    return { start: commented ? top : start, end: end + Number(repeatsSeparator), text: commented ?? body };
  }

  const isOwnLine = start === 0 || view[start - 1] === '\n';
  if (!isOwnLine && !/([{};,]|\*\/)\s*$/.test(view.slice(Math.max(0, start - 100), start))) throw notSeparate(found);
  const top = isOwnLine ? (lineOffset(view, symbol.docLine) ?? start) : start;
  const isSpaced = symbol.endLine > symbol.startLine || body.includes('\n');
  const blankLines = symbol.parent ? 1 : (languageOf(source.file.path)?.habits?.blankLines ?? 1);
  const gap = '\n'.repeat(isSpaced ? blankLines + 1 : 1);
  if (input.action === 'insert_before_symbol') return { start: top, end: top, text: body + gap };
  // A separator and a comment at the end of the line stay with the symbol.
  const after = end + (/^[ \t]*[;,]?(?:[ \t]*(?:(?:\/\/|#|-- ).*)?$)?/m.exec(view.slice(end))?.[0].length ?? 0);
  return { start: after, end: after, text: gap + body };
}

/** The second byte of a wide character can look like a brace or a backslash, and so move the end of a symbol. */
async function requireSameInAnyEncoding({ source, symbol }: FoundSymbol, { start, end }: Replacement): Promise<void> {
  const wide = asWideText(source.view);
  const others = wide === source.view ? source.symbols : (await parseSource(source.file.path, wide))?.symbols;
  const isSame = others?.some((other) => other.start === symbol.start && other.end === symbol.end);
  if (isSame && !cutsCharacter(wide, [start, end])) return;
  throw encodingRequired(source.file.path, `where ${symbol.qualifiedName} ends depends on the encoding`);
}

export async function editSymbol(root: string, input: IntelInput, context: ToolContext): Promise<object> {
  requiredParameter(input, 'body');
  if (input.dry_run)
    throw new DeckhandError('invalid_arguments', `${input.action} has no dry run.`, 'Use apply_edits with dry_run.');
  async function plan() {
    const found = await findSymbol(root, input, context);
    if (found.lag.partial) throw stillIndexing(found.lag, `Another file may define ${input.symbol} too.`);
    requireSureExtent(found);
    const { file } = found.source;
    const replacement = replacementFor(found, input);
    if (!file.isEncodingKnown) await requireSameInAnyEncoding(found, replacement);
    if (file.hasSecrets) {
      const [text, { start, end }] = [withLf(file.text), replacement];
      if (cutsStandIn(text, [start, end])) throw notSeparate(found);
      replacement.text = keepingSecrets(file.path, text, [start, end], replacement.text);
    }
    file.text = spliceKeepingLineEnds(file.text, [replacement]);
    return { steps: [file.save()], symbol: found.symbol.qualifiedName };
  }
  const { steps, symbol, changeId } = await changeFiles(context, { tool: 'code_intel', summary: input.summary }, plan);
  const { files, warning } = await reportFiles(steps, input.include_diff, maskingOf(context));
  return { change_id: changeId, symbol, ...files[0], warning, ...(changeId && (await newErrors(context, steps))) };
}
