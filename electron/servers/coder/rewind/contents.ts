import { plural } from '@shared/plural';
import type { Entry } from '@/history/changes/step';
import { readBlobs } from '@/history/checkpoints/blobs';
import { inMebibytes, MAX_FILE_BYTES } from '@/history/checkpoints/limits';
import type { Edit } from '@/history/checkpoints/revert';
import type { Run } from '@/history/checkpoints/session-changes';
import type { Store } from '@/history/checkpoints/store';
import { isLink, isNotKept, type Version } from '@/history/checkpoints/version';
import { unifiedDiff } from '../changes/diff';

export const TOO_LARGE = `It is over ${inMebibytes(MAX_FILE_BYTES)} or could not be read, so no copy of it was kept.`;

/** Reads the contents of `runs`, and gives a function that turns any of them into edits, or says why it cannot. */
export async function editReader(store: Store, runs: Run[]): Promise<(some: Run[]) => Edit[] | string> {
  const versionsOf = (some: Run[]): Version[] => some.flatMap(({ before, after }) => [before, after]);
  const blobs = await readBlobs(store, versionsOf(runs));
  function entryOf(version: Version): Entry | undefined {
    const bytes = blobs.get(version.hash ?? '');
    return (
      bytes && (isLink(version) ? { kind: 'link', bytes } : { kind: 'file', bytes, mode: (version.mode ?? 0) & 0o7777 })
    );
  }
  return (some) => {
    if (versionsOf(some).some(isNotKept)) return TOO_LARGE;
    if (versionsOf(some).some(({ hash }) => hash && !blobs.has(hash)))
      return 'Its copy is missing from the data folder.';
    return some.map(({ before, after }) => ({ before: entryOf(before), after: entryOf(after) }));
  };
}

/** Writes masked diffs until `maxLength` is used up. */
export class DiffBudget {
  private leftOut = 0;

  constructor(private left: number) {}

  diff(path: string, { before, after }: Edit): string {
    if (this.left <= 0) {
      this.leftOut += 1;
      return '';
    }
    const [old, now] = [before, after].map((entry) => (entry?.kind === 'link' ? 'link' : entry?.mode?.toString(8)));
    const modes =
      old && now && old !== now
        ? `old mode ${old}\nnew mode ${now}\n`
        : (old ?? now) === 'link'
          ? 'symbolic link\n'
          : '';
    // A single huge file must leave room for the others.
    const text = modes + unifiedDiff(path, before?.bytes, after?.bytes, Math.max(this.left / 4, 4000), [path]);
    this.left -= text.length;
    return text;
  }

  get notes(): string[] {
    return this.leftOut > 0
      ? [`${plural(this.leftOut, 'diff')} left out for length. Ask for single files to see them.`]
      : [];
  }
}
