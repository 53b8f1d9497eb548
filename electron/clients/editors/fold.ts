import { visit } from 'jsonc-parser';
import { sha256 } from '@/platform/text/sha256';
import { blankingBom, splice } from './text';

const LARGE = 64 * 1024;

/** Where the large top-level containers of a strict JSON text lie, apart from those under `keptKeys`. */
function largeRanges(text: string, keptKeys: unknown[]): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  let [depth, start, key, isJson] = [0, 0, '', true];
  function open(offset: number): void {
    if (++depth === 2) start = offset;
  }
  function close(offset: number): void {
    if (depth-- === 2 && offset - start > LARGE && !keptKeys.includes(key)) ranges.push([start, offset + 1]);
  }
  const visitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty: (name: string) => void (depth === 1 && (key = name)),
    onError: () => void (isJson = false),
  };
  if (text.length > LARGE) visit(blankingBom(text), visitor, { disallowComments: true });
  return isJson ? ranges : [];
}

/**
 * Claude Code keeps tens of megabytes of history in its config, and an edit parses and copies its text many times.
 * So each large value stands aside for a string that holds its hash: equal folded texts mean equal files.
 */
export function fold(text: string, keptKeys: unknown[]): { folded: string; unfold(edited: string): string } {
  const values = new Map<string, string>();
  const folded = largeRanges(text, keptKeys).reduceRight((shortened, [start, end]) => {
    const value = text.slice(start, end);
    const standIn = `"folded:${sha256(value)}"`;
    values.set(standIn, value);
    return splice(shortened, start, end, standIn);
  }, text);
  return { folded, unfold: (edited) => edited.replace(/"folded:\w{64}"/g, (found) => values.get(found) ?? found) };
}
