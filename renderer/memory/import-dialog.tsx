import { type ReactNode, useRef, useState } from 'react';
import type { ImportResult } from '@shared/memory';
import { plural } from '@shared/plural';
import { request } from '../data/bridge';
import { typedPath } from '../data/typed-path';
import { ConfirmDialog } from '../ui/dialog';
import { Field } from '../ui/field';
import { reportOutcome } from '../ui/outcome';
import { importFile } from './transfer';

const PROBLEMS_SHOWN = 5;
const RESTORE_ERASED = 'Bring back erased handoffs';

function report({ imported, duplicates, erased, redactions, projects, problems }: ImportResult): void {
  const sentences = [
    `Imported ${plural(imported, 'handoff')} into ${plural(projects.length, 'project')}.`,
    duplicates > 0 && `Skipped ${duplicates.toLocaleString()} already known.`,
    redactions > 0 && `Masked ${plural(redactions, 'secret')}.`,
    problems.length > 0 && `Left out ${plural(problems.length, 'bad record')}.`,
  ];
  const reasons = problems.slice(0, PROBLEMS_SHOWN).map(({ at, message }) => `At ${at}: ${message}`);
  if (erased > 0)
    reasons.unshift(
      `Left out ${plural(erased, 'handoff')} that you erased. To undo that, import again with "${RESTORE_ERASED}".`,
    );
  reportOutcome(sentences.filter(Boolean).join(' '), reasons);
}

export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [source, setSource] = useState<File | string>('');
  const [restoreErased, setRestoreErased] = useState(false);
  const [isImporting, setImporting] = useState(false);

  async function start(): Promise<void> {
    setImporting(true);
    const importing =
      typeof source === 'string'
        ? request('memory.importPath', { path: typedPath(source), restoreErased })
        : importFile(source, restoreErased);
    report(await importing.finally(() => setImporting(false)));
  }
  function enterPath(path: string): void {
    if (picker.current) picker.current.value = '';
    setSource(path);
  }

  return (
    <ConfirmDialog
      title="Import handoffs"
      confirmLabel={isImporting ? 'Importing…' : 'Import'}
      onConfirm={source ? start : undefined}
      onClose={onClose}
    >
      <p className="muted">Handoffs that are here already or that you erased are skipped, and secrets are masked.</p>
      <Field label="Export file" hint="Made by Deckhand or Handoff.">
        {(control) => (
          <input
            {...control}
            ref={picker}
            type="file"
            className="import-file"
            onChange={(event) => setSource(event.target.files?.[0] ?? '')}
          />
        )}
      </Field>
      <Field label="Or a path" hint="Of an export, or of Handoff's own database.">
        {(control) => (
          <input
            {...control}
            placeholder="~/.local/share/handoff/memory.db"
            value={typeof source === 'string' ? source : ''}
            onChange={(event) => enterPath(event.target.value)}
          />
        )}
      </Field>
      <label className="row">
        <input type="checkbox" checked={restoreErased} onChange={(event) => setRestoreErased(event.target.checked)} />
        {RESTORE_ERASED}
      </label>
    </ConfirmDialog>
  );
}
