import { plural } from './plural';
import { changesFile, type RewindFile, type RewindPreview } from './sessions';

export const ACTION_LABELS: Record<RewindFile['action'], string> = {
  restore: 'restore',
  delete: 'delete',
  merge: 'merge',
  conflict: 'conflict',
  doubtful: 'in doubt',
  not_kept: 'not kept',
};

/** Any diffs, then each file with what becomes of it, then the warnings: the end is what a terminal shows. */
export function rewindText({ files, warnings }: RewindPreview): string {
  const line = ({ action, path, note }: RewindFile): string =>
    `  ${ACTION_LABELS[action].padEnd(8)}  ${path}${note ? `\n${' '.repeat(12)}${note}` : ''}`;
  const [changed, left] = [files.filter(changesFile), files.filter((file) => !changesFile(file))];
  return [
    changed
      .map(({ diff }) => diff)
      .join('')
      .trimEnd(),
    changed.length > 0 && `Changes ${plural(changed.length, 'file')}:\n${changed.map(line).join('\n')}`,
    left.length > 0 && `Leaves ${plural(left.length, 'file')} alone:\n${left.map(line).join('\n')}`,
    warnings.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
