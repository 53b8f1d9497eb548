import picomatch from 'picomatch';
import { symbolsOf } from '@/code-index/queries';
import { estimateTokens } from '@/models/language/tokens';
import { byPath } from '@/platform/text/strings';
import type { Project } from '../analysis/project';
import { chunksOf } from './file-chunks';
import type { Topic } from './topics';

const FILES_IN_OUTLINE = 24;
const FILES_IN_FULL = 5;
const MAX_LINE_LENGTH = 240;
const MIN_EXCERPT_TOKENS = 100;

/** Masked text from the index. It has no line numbers, so an edit that only moves code changes no round's input. */
export interface Excerpt {
  path: string;
  text: string;
}

function outlineOf(root: string, path: string): string[] {
  const symbols = symbolsOf(root, path).filter(
    ({ kind, exported }) => exported || !['constant', 'variable', 'property'].includes(kind),
  );
  return symbols
    .toSorted((a, b) => Number(b.exported) - Number(a.exported))
    .map(({ signature, doc }) => `${signature.replace(/\s+/g, ' ')}${doc ? `  // ${doc.replace(/\s+/g, ' ')}` : ''}`);
}

function linesOf(root: string, path: string, outline: boolean | undefined): string[] {
  const signatures = outline ? outlineOf(root, path) : [];
  if (signatures.length > 0) return signatures;
  return chunksOf(root, path).flatMap(({ text }) => text.split('\n').filter((line) => line.trim()));
}

function ranked({ files, config: { contextWindow } }: Project, { paths }: Topic): string[] {
  const matching = (globs: string[] = [], among: string[]): string[] => {
    const matches = picomatch(globs, { dot: true });
    return among.filter((path) => matches(path));
  };
  const pinned =
    paths.length > 0
      ? matching(
          contextWindow?.pin,
          files.map(({ path }) => path),
        )
      : [];
  return [...new Set([...pinned, ...matching(contextWindow?.boost, paths), ...paths])];
}

/** The start of each of a topic's best files. What a short file leaves of the budget goes to those after it. */
export function excerptsFor(root: string, project: Project, topic: Topic, tokens: number): Excerpt[] {
  const paths = ranked(project, topic);
  const wanted = Math.min(
    paths.length,
    topic.outline ? FILES_IN_OUTLINE : FILES_IN_FULL,
    Math.ceil(tokens / (4 * MIN_EXCERPT_TOKENS)),
  );
  const excerpts: Excerpt[] = [];
  let room = tokens;
  for (const path of paths) {
    if (room < MIN_EXCERPT_TOKENS) break;
    // The best files get the most: each may take twice an even share of what is left, but never all that others wait for.
    const others = Math.max(0, wanted - excerpts.length - 1);
    const allowance = room / (1 + others / 2);
    let used = estimateTokens(`<file path="${path}">\n\n</file>\n`);
    const kept: string[] = [];
    for (const line of linesOf(root, path, topic.outline)) {
      const shown = line.slice(0, MAX_LINE_LENGTH * (topic.outline ? 1 : 4));
      const cost = estimateTokens(`${shown}\n`);
      if (used + cost > allowance) break;
      used += cost;
      kept.push(shown);
    }
    if (kept.length === 0) continue;
    room -= used;
    excerpts.push({ path, text: kept.join('\n') });
  }
  // In a fixed order, so that a shift in rank alone changes nothing.
  return excerpts.toSorted(byPath);
}
