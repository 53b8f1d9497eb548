import { MASK } from '@shared/secret-spans';
import type { Masking } from '../../host/masked-answers';
import { fitting } from '../common/reply-size';
import { withoutQuotes } from '../secrets/file-secrets';
import { countLines } from '../text/lines';
import { newSyntaxErrors } from '../text/syntax-check';
import { countChangedLines, displayText, unifiedDiff } from './diff';
import type { TextWrite } from './open-file';
import { NO_BYTES } from './steps';

const DIFF_BUDGET = 20_000;

async function checkSyntax({ path, names }: TextWrite, old: string, now: string) {
  const check = await newSyntaxErrors(path, old, now);
  return check && names ? { ...check, findings: withoutQuotes(names, now, check.findings) } : check;
}

async function reportFile(step: TextWrite, diffLength: number) {
  const { path, before, after, names } = step;
  const bytes = after?.bytes ?? NO_BYTES;
  const [old = '', now = ''] = [before && displayText(before.bytes), displayText(bytes)];
  return {
    path,
    changed_lines: countChangedLines(old, now),
    bytes: bytes.length,
    lines: countLines(now),
    syntax_check: await checkSyntax(step, old, now),
    diff: diffLength > 0 ? unifiedDiff(path, before?.bytes, bytes, diffLength, names) : undefined,
  };
}

const holdsMask = ({ after }: TextWrite): boolean => Boolean(after?.bytes.includes(MASK));
const gainsMask = (step: TextWrite): boolean => holdsMask(step) && !step.before?.bytes.includes(MASK);

/** What an edit tool says about the files that it wrote. */
export async function reportFiles(steps: TextWrite[], withDiff: boolean, masking: Masking | undefined) {
  const reports = [];
  for (const step of steps) reports.push(await reportFile(step, withDiff ? DIFF_BUDGET / steps.length : 0));
  masking?.quotedFields.add('diff');
  // A mask in the diff of a file that does not hold that text stands for a secret.
  if (masking && reports.some(({ diff }) => diff?.includes(MASK))) masking.found ||= !steps.every(holdsMask);
  const listed = (items: { path: string }[]): string =>
    fitting(
      items.map(({ path }) => path),
      2000,
    ).join(', ');
  const broken = reports.filter(({ syntax_check }) => syntax_check?.ok === false);
  const copied = masking ? steps.filter(gainsMask) : [];
  const warnings = [
    broken.length > 0 && `New syntax errors in ${listed(broken)}. Fix them, or call undo_edit.`,
    copied.length > 0 && `The mask went into ${listed(copied)} as plain text. It does not carry a secret along.`,
  ];
  const files = fitting(reports, 2 * DIFF_BUDGET);
  return {
    files,
    files_omitted: reports.length - files.length || undefined,
    warning: warnings.filter(Boolean).join(' ') || undefined,
  };
}
