// Ripgrep searches the real files, so that a line matched can itself tell something about a secret in it. Each such line
// is tried again with filler for its secrets. The filler matches only where any value would have, and so the answer is
// the same whatever the values are.

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import type { Masking } from '../../host/masked-answers';
import type { Match } from '../scan/first-matches';
import { NEEDS_PCRE2, type Query, queryArguments } from '../scan/query';
import { SCAN_TIME_LIMIT_MS } from '../scan/scope';
import { fileNamer } from './file-names';
import { type MaskedLine, readMaskedLines } from './masked-lines';
import { secretPieces } from './secret-pieces';

const MAX_BATCH_LINES = 500;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;
const NEWLINE = Buffer.from('\n');

/** Look-around and the byte mode can tell any filler from a value, so they never match a line that has one. */
export const seesThroughFiller = ({ query, is_regex }: Query): boolean =>
  is_regex && (NEEDS_PCRE2.test(query) || /\(\?[a-zA-Z]*-[a-zA-Z]*u/.test(query));

const UP_TO_A_QUOTE = /\[\^(?:["'` ]|\\[snrt"'])+\]/g;
/** What can match one letter and the wildcard filler, but not another letter. */
const SELECTIVE = /\[\^|\[:\^?[a-z]+:\]|\\[DWpPxuU]|\P{ASCII}|&&|--|~~|\(\?[a-zA-Z]*x/u;

/** No pattern matches a byte that is not UTF-8. */
const wall = (): Buffer => Buffer.from([0xff]);
/** Matched by `.`, `\S` and `[^"]`, so that a search for settings which have a value finds them. */
const wildcard = (secret: string): Buffer => Buffer.from(secret.replace(/[^\s"'`]/gu, '\u{10FFFD}'));

function fillerFor({ query, is_regex }: Query): (secret: string) => Buffer {
  const isSelective = !is_regex || SELECTIVE.test(query.replace(UP_TO_A_QUOTE, '').replace(/\\\\/g, ''));
  return isSelective ? wall : wildcard;
}

/** The positions of those `lines` that match. */
async function matching(query: Query, lines: Buffer[][], signal: AbortSignal): Promise<Set<number>> {
  if (lines.length === 0) return new Set();
  const { rgPath } = await import('@vscode/ripgrep');
  const options = ['--no-config', '--text', '--encoding=none', '--line-number', '--max-columns=1'];
  return new Promise((resolve, reject) => {
    const limits = { timeout: SCAN_TIME_LIMIT_MS, signal, windowsHide: true };
    const child = execFile(rgPath, [...options, ...queryArguments(query), '-'], limits, (error, stdout) => {
      if (error && error.code !== 1)
        return reject(new DeckhandError('io_error', 'The search ended early.', 'Try again.'));
      resolve(new Set([...stdout.matchAll(/^\d+/gm)].map(([number]) => Number(number) - 1)));
    });
    child.stdin?.on('error', () => {}).end(Buffer.concat(lines.flatMap((parts) => [...parts, NEWLINE])));
  });
}

function* byFile(matches: Iterable<Match>): Generator<[path: string, matches: Match[]]> {
  let group: [string, Match[]] | undefined;
  for (const match of matches) {
    if (group && group[0] !== match.path) yield group;
    if (group?.[0] !== match.path) group = [match.path, []];
    group[1].push(match);
  }
  if (group) yield group;
}

const around = (first: number, count = 0): number[] => Array.from({ length: count }, (_, index) => first + index);

function linesOf({ line, context_before, context_after }: Match) {
  return {
    before: around(line - (context_before?.length ?? 0), context_before?.length),
    after: around(line + 1, context_after?.length),
  };
}

const numbersOf = (match: Match): number[] => [match.line, ...Object.values(linesOf(match)).flat()];

function shownMatch(match: Match, lines: Map<number, MaskedLine>): Match {
  const shown = (number: number): string => lines.get(number)?.shown ?? '';
  const { before, after } = linesOf(match);
  const context = match.context_before && { context_before: before.map(shown), context_after: after.map(shown) };
  return { path: match.path, line: match.line, text: shown(match.line), ...context };
}

interface MaskedSearch {
  root: string;
  query: Query & { encoding?: string };
  masking: Masking;
  signal: AbortSignal;
}

/** The first `wanted` of ripgrep's matches that do not depend on a secret, with their lines masked. */
export async function maskedMatches(found: Iterable<Match>, wanted: number, search: MaskedSearch): Promise<Match[]> {
  const { root, query, masking, signal } = search;
  const [namesOf, fill] = [fileNamer(root), fillerFor(query)];
  const seesThrough = seesThroughFiller(query);

  async function readLines(path: string, matches: Match[]): Promise<Map<number, MaskedLine>> {
    const numbers = matches.flatMap(numbersOf);
    const source = { path, location: join(root, path), encoding: query.encoding };
    try {
      return await readMaskedLines(secretPieces(source, namesOf(path), signal), new Set(numbers), fill);
    } catch (error) {
      // The file has gone or cannot be masked. To name it would tell that it matched.
      if (!signal.aborted && systemCodeOf(error)) return new Map();
      throw error;
    }
  }

  let kept: Match[] = [];
  const masked = new Set<Match>();
  const doubtful = new Map<Match, Buffer[]>();
  let doubtfulBytes = 0;
  async function settle(): Promise<void> {
    const confirmed = await matching(query, [...doubtful.values()], signal);
    const dropped = new Set([...doubtful.keys()].filter((_, index) => !confirmed.has(index)));
    kept = kept.filter((match) => !dropped.has(match));
    doubtful.clear();
    doubtfulBytes = 0;
  }
  for (const [path, matches] of byFile(found)) {
    const lines = await readLines(path, matches);
    for (const match of matches) {
      const line = lines.get(match.line);
      if (!line || (line.hasSecrets && (seesThrough || !line.filled))) continue;
      const shown = shownMatch(match, lines);
      kept.push(shown);
      if (numbersOf(match).some((number) => lines.get(number)?.hasSecrets)) masked.add(shown);
      if (!line.hasSecrets || !line.filled) continue;
      doubtful.set(shown, line.filled);
      doubtfulBytes += line.filled.reduce((sum, { length }) => sum + length, 0);
    }
    if (doubtful.size > MAX_BATCH_LINES || doubtfulBytes > MAX_BATCH_BYTES) await settle();
    if (kept.length - doubtful.size >= wanted) break;
  }
  await settle();
  kept = kept.slice(0, wanted);
  masking.found ||= kept.some((match) => masked.has(match));
  return kept;
}
