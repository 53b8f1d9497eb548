import { DeckhandError } from '@shared/errors';
import { MASK } from '@shared/secret-spans';
import { escapeRegex } from '@/platform/text/strings';
import type { OpenFile } from '../changes/open-file';
import { MAX_FILE_BYTES, tooLarge } from '../changes/steps';
import { cutsStandIn, keepingSecrets, withMasks } from '../secrets/stand-ins';
import { countNewlines, lineOffset, splice, spliceKeepingLineEnds, withLf } from '../text/lines';
import { nearMiss } from '../text/near-miss';
import { compilePattern, expandGroups, matchInWorker, type RegexMatch } from '../text/regex';
import { asWideText, cutsCharacter, encodingRequired } from '../text/unknown-encoding';

const MAX_MATCHES = 100_000;
const MAX_LISTED_LINES = 20;

export interface TextEdit {
  path: string;
  search: string;
  replacement: string;
  isPattern: boolean;
  ignoreCase?: boolean;
  expand?: boolean;
  /** Which match to take: the first from a position on, the nth, or all. With none of them there must be only one. */
  position?: { line: number; col: number };
  occurrence?: number;
  all?: boolean;
  maxReplacements?: number;
}

function startOffset(text: string, { path, position }: TextEdit): number {
  if (!position) return 0;
  const start = lineOffset(text, position.line);
  const offset = (start ?? Infinity) + position.col - 1;
  if (offset <= text.length && !text.slice(start, offset).includes('\n')) return offset;
  throw new DeckhandError(
    'invalid_range',
    `${path} has no line ${position.line} with a column ${position.col}.`,
    'Read the file, and give a position inside it.',
  );
}

async function findMatches(
  text: string,
  search: string,
  edit: TextEdit,
  limit: number,
  signal: AbortSignal,
): Promise<RegexMatch[]> {
  const from = startOffset(text, edit);
  if (edit.isPattern || edit.ignoreCase) {
    const pattern = edit.isPattern ? search : escapeRegex(search);
    const regex = compilePattern(pattern, edit.ignoreCase ?? false);
    return matchInWorker({ regex, text, from, limit, withGroups: edit.expand ?? false }, signal);
  }
  // Matches that overlap are still a choice that the caller has to make.
  const stride = edit.all ? search.length : 1;
  const enough = edit.all || edit.occurrence ? limit : Math.min(limit, 1000);
  const matches: RegexMatch[] = [];
  for (
    let at = text.indexOf(search, from);
    at >= 0 && matches.length < enough;
    at = text.indexOf(search, at + stride)
  ) {
    matches.push({ start: at, end: at + search.length });
  }
  return matches;
}

const shapeOf = ({ start, end, groups = {} }: RegexMatch): string =>
  [start, end, ...Object.values(groups).map((group) => group?.length)].join();

/** The matches in a file's `text`, which can depend neither on a secret nor on an encoding that is unknown. */
async function sureMatches(file: OpenFile, text: string, search: string, edit: TextEdit, signal: AbortSignal) {
  const limit = edit.position ? 1 : (edit.occurrence ?? edit.maxReplacements ?? MAX_MATCHES + 1);
  async function matchesIn(reading: string): Promise<RegexMatch[]> {
    if (!file.hasSecrets) return findMatches(reading, search, edit, limit, signal);
    const found = await findMatches(reading, search, edit, MAX_MATCHES + 1, signal);
    if (found.length > MAX_MATCHES) throw tooManyMatches(edit.path);
    return found.filter(({ start, end }) => !cutsStandIn(text, [start, end])).slice(0, limit);
  }
  const shown = file.hasSecrets ? withMasks(text) : text;
  const matches = await matchesIn(shown);
  if (file.isEncodingKnown || matches.length === 0) return matches;
  const wide = asWideText(shown);
  const isSure =
    !matches.some(({ start, end }) => cutsCharacter(wide, [start, end])) &&
    (await matchesIn(wide)).map(shapeOf).join(' ') === matches.map(shapeOf).join(' ');
  if (isSure) return matches;
  throw encodingRequired(edit.path, 'a match could be a part of another character');
}

const tooManyMatches = (path: string): DeckhandError =>
  new DeckhandError('too_many_matches', `${path} has over ${MAX_MATCHES} matches.`, 'Use max_replacements.');

function noMatch(file: OpenFile, { path, search, replacement, isPattern, position }: TextEdit): DeckhandError {
  const view = withLf(file.hasSecrets ? withMasks(file.text) : file.text);
  const closest = nearMiss(view, withLf(isPattern ? search.replace(/\\n/g, '\n').replace(/\\(\W)/g, '$1') : search));
  const where = position ? `${path} from line ${position.line} on` : path;
  const notes = [
    closest?.whitespace_only &&
      !isPattern &&
      !position &&
      `Line ${closest.difference.line} differs only in whitespace.`,
    replacement.length > 20 && view.includes(withLf(replacement)) && 'The new text is already there.',
    file.hasSecrets && `A secret matches only as ${MASK}, whole, and is kept where the new text repeats that.`,
    !file.isEncodingKnown && 'The file is not UTF-8, so only ASCII matches unless you pass its encoding.',
  ];
  const action = isPattern
    ? 'pattern is a regular expression, in which ^ and $ match lines only after (?m). For literal text use old_text.'
    : `Copy old_text exactly from ${closest ? 'closest.text' : 'the answer of read_files'}.`;
  const message = [`Nothing in ${where} matches.`, ...notes.filter(Boolean)].join(' ');
  return new DeckhandError('no_match', message, action, { closest });
}

function chooseMatches(text: string, matches: RegexMatch[], edit: TextEdit): RegexMatch[] {
  const { path, occurrence, position, all } = edit;
  if (position || (!occurrence && matches.length === 1)) return matches;
  if (occurrence && occurrence <= matches.length) return matches.slice(occurrence - 1, occurrence);
  if (all && !occurrence) {
    if (matches.length <= MAX_MATCHES) return matches;
    throw tooManyMatches(path);
  }
  const lines = matches.slice(0, MAX_LISTED_LINES).map(({ start }) => countNewlines(text, start) + 1);
  const count = matches.length >= 1000 ? 'at least 1000' : matches.length;
  throw new DeckhandError(
    occurrence ? 'no_match' : 'ambiguous_match',
    `${path} has ${count} matches, on lines ${lines.join(', ')}${matches.length > lines.length ? ' and more' : ''}.`,
    'Add surrounding text to make it unique, or say which with occurrence, position or replace_all.',
    { matches: matches.length, lines },
  );
}

/** Applies one edit. Line ends are matched as LF, as `read_files` shows them, unless the search spells out a CR. */
export async function editText(
  file: OpenFile,
  edit: TextEdit,
  signal: AbortSignal,
): Promise<{ text: string; matches: number }> {
  const { text } = file;
  const view = withLf(text);
  const attempts = [{ searched: view, search: edit.search, apply: spliceKeepingLineEnds }];
  if (edit.search.includes('\r') || (edit.isPattern && edit.search.includes('\\r'))) {
    attempts.push(
      { searched: text, search: edit.search, apply: splice },
      { searched: view, search: withLf(edit.search), apply: spliceKeepingLineEnds },
    );
  }
  for (const { searched, search, apply } of attempts) {
    const found = await sureMatches(file, searched, search, edit, signal);
    if (found.length === 0) continue;
    let length = text.length;
    const replacements = chooseMatches(searched, found, edit).map(({ start, end, groups }) => {
      const inserted = edit.expand ? expandGroups(edit.replacement, groups) : edit.replacement;
      if ((length += inserted.length - (end - start)) > MAX_FILE_BYTES) throw tooLarge(edit.path);
      return {
        start,
        end,
        text: file.hasSecrets ? keepingSecrets(edit.path, searched, [start, end], inserted) : inserted,
      };
    });
    return { text: apply(text, replacements), matches: replacements.length };
  }
  throw noMatch(file, edit);
}
