import { queryGit } from '@/platform/git/read-only-git';
import { projectFolder } from '@/platform/project-files/project-roots';
import { checkDocuments, hasDocuments } from '@/servers/docs/check';
import { print, printJson } from '../terminal/output';
import { withProgress } from '../terminal/progress';

interface Verdict {
  exitCode: number;
  status: 'checked' | 'skipped' | 'no-graph' | 'unresolved-ref';
  reason: string;
}

async function verdictFromGit(root: string, since: string, only: string | undefined): Promise<Verdict | undefined> {
  const commit = await queryGit(root, ['rev-parse', '--verify', '--end-of-options', `${since}^{commit}`]);
  if (!commit)
    return {
      exitCode: 2,
      status: 'unresolved-ref',
      reason: `git knows no revision ${since} here. Fetch it, or leave out --since.`,
    };
  const changed = await queryGit(root, ['diff', '--name-only', commit, '--', '.']);
  const added = await queryGit(root, ['ls-files', '--others', '--exclude-standard']);
  return changed === '' && added === '' && hasDocuments(root, only)
    ? { exitCode: 0, status: 'skipped', reason: `No file has changed since ${since}.` }
    : undefined;
}

async function verdictFromSource(root: string, only: string | undefined) {
  const { generated, compared, stale, kept } = await withProgress((onProgress) =>
    checkDocuments(root, { only, onProgress }),
  );
  if (!generated)
    return { exitCode: 2, status: 'no-graph', reason: 'There are no documents yet. Run `handover generate`.' };
  const upToDate = stale.length === 0;
  if (upToDate && compared === 0) {
    const reason =
      'Each document was edited by a person or a formatter, so none can be checked. `handover generate --force` replaces them and keeps backups.';
    return { exitCode: 2, status: 'no-graph', reason, kept };
  }
  const reason = [
    ...kept.map((file) => `${file} is a person's, and was not checked.`),
    ...stale.map(({ filename, reasons }) => `${filename} is stale: ${reasons.join(', ')}.`),
    upToDate ? `The ${kept.length > 0 ? 'other ' : ''}documents are up to date.` : 'Run `handover generate`.',
  ].join('\n');
  return { exitCode: upToDate ? 0 : 1, status: 'checked', reason, upToDate, stale, kept };
}

export async function checkHere({
  only,
  since,
  json,
}: {
  only?: string;
  since?: string;
  json?: boolean;
}): Promise<void> {
  const root = projectFolder('.');
  const { exitCode, ...verdict } =
    (since && (await verdictFromGit(root, since, only))) || (await verdictFromSource(root, only));
  process.exitCode = exitCode;
  if (json) printJson({ formatVersion: 1, ...verdict });
  else print(verdict.reason);
}
