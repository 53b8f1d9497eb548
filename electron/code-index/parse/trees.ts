import { Edit, type Parser, type Point, type Tree } from 'web-tree-sitter';
import { commonEnds } from '@/platform/text/strings';

/** Agents outline, read and edit one file in a row, so the last tree is kept. */
let last: { parser: Parser; text: string; tree: Tree; isPatched: boolean } | undefined;

function pointAt(text: string, index: number): Point {
  const lines = text.slice(0, index).split('\n');
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}

/** The one stretch in which two texts differ, unless that is most of them. */
function editBetween(before: string, after: string): Edit | undefined {
  const { prefix: start, suffix: kept } = commonEnds(before, after);
  if (start + kept < after.length / 2) return undefined;
  const [oldEndIndex, newEndIndex] = [before.length - kept, after.length - kept];
  return new Edit({
    startIndex: start,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, start),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  });
}

function parse(parser: Parser, text: string, isOverdue: () => boolean, edit?: Edit): Tree | undefined {
  const previous = last?.tree;
  last = undefined;
  if (edit) previous?.edit(edit);
  else previous?.delete();
  let tree: Tree | null = null;
  try {
    tree = parser.parse(text, edit && previous, { progressCallback: isOverdue });
  } catch {
    // A grammar's scanner can abort. Unless it is reset, the parser then fails on every later file too.
  }
  if (edit) previous?.delete();
  if (!tree) return void parser.reset();
  last = { parser, text, tree, isPatched: edit !== undefined };
  return tree;
}

/** Undefined if time ran out, or the grammar gave up. The tree lasts until the next call in this module. */
export function treeOf(parser: Parser, text: string, isOverdue: () => boolean): Tree | undefined {
  return last?.parser === parser && last.text === text && !last.isPatched ? last.tree : parse(parser, text, isOverdue);
}

/**
 * As `treeOf`, for a caller that only looks for errors: of a text much like the last, it parses the difference.
 * Recovery from an error depends on the old tree, so only a sound tree is built on, and only a sound result counts.
 */
export function treeToCheck(parser: Parser, text: string, isOverdue: () => boolean): Tree | undefined {
  const edit = last?.parser === parser && !last.tree.rootNode.hasError && editBetween(last.text, text);
  if (!edit) return treeOf(parser, text, isOverdue);
  const tree = parse(parser, text, isOverdue, edit);
  return tree?.rootNode.hasError ? parse(parser, text, isOverdue) : tree;
}
