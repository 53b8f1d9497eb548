import { type ReactNode, useState } from 'react';
import type { EntryView } from '@shared/contract/memory';
import { request } from '../data/bridge';
import { setParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { ConfirmDialog } from '../ui/dialog';
import { Field } from '../ui/field';
import { ErrorNotice } from '../ui/notice';
import { reportOutcome } from '../ui/outcome';
import { preferredPlace } from './places';

type EntryDialogProps = EntryView & { onClose(): void };

export function RestoreDialog({
  handoff,
  project,
  sidebarRoot,
  onClose,
}: EntryDialogProps & { sidebarRoot: string }): ReactNode {
  const { id, git_branch } = handoff;
  const { data, error } = useQuery('memory.places', {}, []);
  const [chosen, setChosen] = useState<string>();
  const places = data?.places.filter(({ projectId }) => projectId === project.id) ?? [];
  const checkedOut = places.flatMap(({ folder, branch }) => (folder && branch) || []);
  // Agents start from the newest handoff of their branch, so the copy goes where they are at work.
  const usual =
    checkedOut.find((name) => name === git_branch) ?? preferredPlace(places, sidebarRoot, project.id)?.branch;
  const branch = chosen ?? usual ?? git_branch ?? undefined;
  const branches = [...new Set([usual, ...checkedOut, git_branch].flatMap((name) => name ?? []))];

  async function restore(): Promise<void> {
    const copy = await request('memory.restore', { id, branch });
    reportOutcome(`Restored #${id} as #${copy.id}.`, copy.warnings);
    setParams({ handoff: String(copy.id) });
  }
  if (!data && !error) return null;
  return (
    <ConfirmDialog
      title={`Restore handoff #${id}?`}
      confirmLabel="Restore"
      onConfirm={data && restore}
      onClose={onClose}
    >
      <p>
        A copy becomes the newest handoff of {project.name}, so the next agent
        {branch && (
          <>
            {' '}
            on <code>{branch}</code>
          </>
        )}{' '}
        starts from it. Nothing is removed.
      </p>
      {branches.length > 1 && (
        <Field label="Onto branch">
          {(control) => (
            <select {...control} value={branch} onChange={(event) => setChosen(event.target.value)}>
              {branches.map((name) => (
                <option key={name} value={name}>
                  {checkedOut.includes(name) ? `${name} (checked out)` : name}
                </option>
              ))}
            </select>
          )}
        </Field>
      )}
      <ErrorNotice error={error} />
    </ConfirmDialog>
  );
}

export function EraseDialog({ handoff: { id }, onClose }: EntryDialogProps): ReactNode {
  async function erase(): Promise<void> {
    reportOutcome(`Erased #${id}.`, await request('memory.erase', { id }));
    setParams({ handoff: undefined });
  }
  return (
    <ConfirmDialog title={`Erase handoff #${id}?`} confirmLabel="Erase for good" onConfirm={erase} onClose={onClose}>
      <p>
        It is removed from the database and its search index, and an import leaves it out unless you ask for it. Your
        exports and backups keep their copies.
      </p>
    </ConfirmDialog>
  );
}
