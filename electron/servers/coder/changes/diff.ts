import { isUtf8 } from 'node:buffer';
import { isMove, type Step } from '@/history/changes/step';
import { head } from '@/platform/text/excerpt';
import { sha256 } from '@/platform/text/sha256';
import { maskedLines } from '../secrets/file-secrets';
import { bomEncoding, decodeUtf16, isBinary } from '../text/encodings';
import { hunksOf } from './hunks';
import { isFolderStep, NO_BYTES } from './steps';

const MAX_DIFF_LENGTH = 20_000;

/** Text for a person to read, or undefined for binary content. */
export function displayText(bytes: Buffer): string | undefined {
  const encoding = bomEncoding(bytes);
  if (encoding && encoding !== 'utf-8') return decodeUtf16(bytes, encoding);
  return isBinary(bytes) ? undefined : bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** Lines replaced, added or removed. */
export function countChangedLines(before: string, after: string): number {
  let count = 0;
  for (const { changed } of hunksOf(before, after)) count += changed;
  return count;
}

function bounded(diff: string, maxLength: number): string {
  if (diff.length <= maxLength) return diff;
  // Ends with a whole line, so that a mask applied later never sees half a secret.
  const kept = head(diff, maxLength);
  return `${kept.slice(0, kept.lastIndexOf('\n') + 1)}… the rest of the diff is left out; read the files to see it\n`;
}

/** A missing side means that the file is created or deleted. With `names`, it is masked as the whole files would be. */
export function unifiedDiff(
  path: string,
  before?: Buffer,
  after?: Buffer,
  maxLength = MAX_DIFF_LENGTH,
  names?: string[],
): string {
  const header = `--- ${before ? `a/${path}` : '/dev/null'}\n+++ ${after ? `b/${path}` : '/dev/null'}\n`;
  const [old, now] = [displayText(before ?? NO_BYTES), displayText(after ?? NO_BYTES)];
  if (old === undefined || now === undefined) {
    return `${header}Binary content${after ? `, now with SHA-256 ${sha256(after)}` : ''}\n`;
  }
  const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`;
  const [maskedOld, maskedNew] = [old, now].map((text) => names && maskedLines(names, text));
  let diff = header;
  for (const { oldStart, oldLines, newStart, newLines, lines } of hunksOf(old, now)) {
    diff += `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n`;
    let [oldAt, newAt] = [oldStart - 1, newStart - 1];
    for (const line of lines) {
      const mark = line.charAt(0);
      const asOld = mark === '-' || mark === ' ' ? maskedOld?.[oldAt++] : undefined;
      const asNew = mark === '+' || mark === ' ' ? maskedNew?.[newAt++] : undefined;
      diff += `${mark}${(mark === '-' ? asOld : asNew) ?? line.slice(1)}\n`;
      if (diff.length > maxLength) return bounded(diff, maxLength);
    }
  }
  return diff;
}

function describeStep(step: Step, maxLength: number): string {
  if (isMove(step)) return `rename from ${step.from}\nrename to ${step.path}\n`;
  const { path, before, after } = step;
  if (isFolderStep(step)) return `${after ? 'new' : 'deleted'} folder ${path}\n`;
  const mode = after?.mode !== undefined && after.mode !== before?.mode ? `new mode ${after.mode.toString(8)}\n` : '';
  const link = (after ?? before)?.kind === 'link' ? 'symbolic link\n' : '';
  return mode + link + unifiedDiff(path, before?.bytes, after?.bytes, maxLength);
}

export function describeSteps(steps: Step[], maxLength = MAX_DIFF_LENGTH): string {
  let diff = '';
  for (const step of steps) if (diff.length <= maxLength) diff += describeStep(step, maxLength);
  return bounded(diff, maxLength);
}
