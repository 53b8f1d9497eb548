import { structuredPatch } from 'diff';
import type { FilePreview } from '@shared/contract/clients';
import { maskSecrets } from '@shared/mask-secrets';
import { commonEnds } from '@/platform/text/strings';
import { lineNumberAt } from './editors/text';
import type { FileChange } from './plan';

const CONTEXT_LINES = 3;
const MAX_LINE_CHARACTERS = 1000;

/** Both texts without the lines far from any change, which in a large file would fill the memory. */
function changedRegions(before: string, after: string): { regions: [string, string]; skippedLines: number } {
  const { prefix, suffix } = commonEnds(before, after);
  let [start, end] = [prefix, before.length - suffix];
  for (let lines = 0; lines <= CONTEXT_LINES; lines++) {
    start = before.lastIndexOf('\n', start - 1);
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  start = start > 0 ? start + 1 : 0;
  return {
    regions: [before.slice(start, end), after.slice(start, end + after.length - before.length)],
    skippedLines: lineNumberAt(before, start) - 1,
  };
}

export function filePreview({ path, before: { text: before }, after: { text: after } }: FileChange): FilePreview {
  const { regions, skippedLines } = changedRegions(before ?? '', after ?? '');
  const { hunks } = structuredPatch('', '', ...regions, '', '', { context: CONTEXT_LINES, stripTrailingCr: true });
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart + skippedLines},${hunk.oldLines} +${hunk.newStart + skippedLines},${hunk.newLines} @@`,
    ...hunk.lines.filter((line) => !line.startsWith('\\')),
  ]);
  const masked = maskSecrets(lines.join('\n')).text.split('\n');
  const shown = masked.map((line) =>
    line.length > MAX_LINE_CHARACTERS ? `${line.slice(0, MAX_LINE_CHARACTERS)}…` : line,
  );
  return {
    path,
    kind: before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
    diff: shown.join('\n'),
  };
}
