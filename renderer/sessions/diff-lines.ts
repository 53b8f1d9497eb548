export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'break' | 'note';
  text: string;
  oldNumber?: number | undefined;
  newNumber?: number | undefined;
}

const HUNK = /^@@ -(\d+),(\d+) \+(\d+),(\d+) @@/;
const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' };

/** One file's diffs without their headers. A hunk's counts tell its lines from a header that looks the same. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [oldAt, oldLeft, newAt, newLeft, headers] = [0, 0, 0, 0, 0];
  for (const line of diff.split('\n')) {
    const kind = oldLeft + newLeft > 0 ? KINDS[line.charAt(0)] : undefined;
    const hunk = HUNK.exec(line);
    if (kind) {
      const [isOld, isNew] = [kind !== 'added', kind !== 'removed'];
      lines.push({
        kind,
        text: line.slice(1),
        oldNumber: isOld ? oldAt++ : undefined,
        newNumber: isNew ? newAt++ : undefined,
      });
      oldLeft -= Number(isOld);
      newLeft -= Number(isNew);
    } else if (hunk) {
      [oldAt = 0, oldLeft = 0, newAt = 0, newLeft = 0] = hunk.slice(1).map(Number);
      if (lines.at(-1)?.kind === 'same') lines.push({ kind: 'break', text: '⋯' });
    } else if (line.startsWith('--- ')) {
      if (headers++ > 0) lines.push({ kind: 'note', text: 'Then, after someone else had changed the file:' });
    } else if (line && !line.startsWith('+++ ')) {
      lines.push({ kind: 'note', text: line.replace(/^\\ /, '') });
      // The diff was cut off inside a hunk.
      if (!line.startsWith('\\')) oldLeft = newLeft = 0;
    }
  }
  return lines;
}
