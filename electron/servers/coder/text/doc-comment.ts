import { languageOf } from '@/code-index/languages';

const MARKER = /^\s*(\/\*\*|\/\/\/|\/\*|\/\/|#(?![[!])|--)/;
const DOC_MARKERS = new Set(['/**', '///']);
const FOR_TOOLS =
  /^\s*(?:\/\/(?:go:|nolint|export |line )|(?:\/[/*]|#|--)\s*(?:(?:es|ox|swift|ts|py)lint|@ts-|biome-|prettier-|istanbul |[cv]8 ignore|NOLINT|clang-format|rubocop:|shellcheck |noqa|type:|fmt:|luacheck:|MARK:|\+\w+:))/;
/** A comment that opens a file may touch its first symbol, and still is not that symbol's. */
const OF_THE_FILE = /copyright|SPDX-|^#!|-\*-|frozen_string_literal|^\s*\/\/!/im;

/** The lines of comment that `code` starts with. */
function openingComment(path: string, code: string): string {
  const tokens = languageOf(path)?.lexer?.tokens;
  let end = 0;
  for (const { 1: comment, index } of tokens ? code.matchAll(tokens) : []) {
    if (!comment || code.slice(end, index).trim()) break;
    end = index + comment.length;
  }
  return code.slice(0, end);
}

/**
 * What replaces a symbol and the comment `above` it, if `body` brings a comment in that one's place.
 * The old comment's lines for tools stay.
 */
export function withNewComment(path: string, above: string, body: string): string | undefined {
  const comment = openingComment(path, body);
  const [oldLines, newLines] = [above.split('\n'), comment.split('\n')];
  const markerOf = (lines: string[]) => MARKER.exec(lines.find((line) => !FOR_TOOLS.test(line)) ?? '')?.[1];
  const marker = markerOf(newLines);
  if (!marker || (marker !== markerOf(oldLines) && !DOC_MARKERS.has(marker))) return undefined;
  if (OF_THE_FILE.test(above) && !OF_THE_FILE.test(comment)) return undefined;
  const kept = oldLines.filter((line) => FOR_TOOLS.test(line) && !body.includes(line.trim()));
  return [comment, ...kept].join('\n') + body.slice(comment.length);
}
