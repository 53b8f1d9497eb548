import type { SessionDiff } from '@shared/sessions';
import { existingStore } from '@/history/checkpoints/store';
import { changedFiles, namedFiles } from '@/history/sessions/files';
import { tracedChanges } from '@/history/sessions/rewinds';
import { requireSession, requireTurn, turnsOf } from '@/history/sessions/rows';
import { DiffBudget, editReader } from './contents';
import { selectFiles } from './select';

export interface DiffRequest {
  session: string;
  /** Only this one. */
  turn?: number | undefined;
  files?: string[] | undefined;
  /** Gives each change apart, which also shows what a later one has overwritten. */
  each?: boolean | undefined;
}

/** What a session itself changed. Where others' work lies between two of its changes, a file has a diff for each. */
export async function sessionDiff(
  { session: id, turn, files, each }: DiffRequest,
  maxLength: number,
): Promise<SessionDiff> {
  const session = requireSession(id);
  requireTurn(session, turn);
  const store = existingStore(session.root);
  const isWanted = (number: number): boolean => number === (turn ?? number);
  const changes = tracedChanges(session).filter((change) => isWanted(change.turn));
  const named = namedFiles(session, { turn }).map((file) => ({ ...file, runs: [] }));
  const changed = selectFiles(
    session,
    [...(each ? changes.map((change) => [change]) : [changes]).flatMap(changedFiles), ...named],
    files,
  );
  const editsOf =
    store &&
    (await editReader(
      store,
      changed.flatMap(({ runs }) => runs),
    ));

  const budget = new DiffBudget(maxLength);
  const notes = new Set(turnsOf(session).flatMap(({ number, gap }) => (isWanted(number) && gap) || []));
  const diffs = changed.map(({ runs, ...file }) => {
    const edits = editsOf?.(runs) ?? [];
    if (typeof edits !== 'string') return { ...file, diff: edits.map((edit) => budget.diff(file.path, edit)).join('') };
    notes.add(`${file.path}: ${edits}`);
    return { ...file, diff: '' };
  });
  return { files: diffs, notes: [...notes, ...budget.notes] };
}
