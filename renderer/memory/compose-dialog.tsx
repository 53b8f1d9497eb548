import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { MemoryPlace } from '@shared/contract/memory';
import { maskSecrets } from '@shared/mask-secrets';
import { FIELD_TITLES, type TextField } from '@shared/memory';
import { plural } from '@shared/plural';
import { request } from '../data/bridge';
import { setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { ConfirmDialog } from '../ui/dialog';
import { Field } from '../ui/field';
import { ErrorNotice } from '../ui/notice';
import { reportOutcome } from '../ui/outcome';
import { chooseProject } from './filters';
import { READING_ORDER } from './labels';
import { keyOf, preferredPlace } from './places';

type Drafts = Record<string, Partial<Record<TextField, string>> | undefined>;

const storage = createJSONStorage<Drafts>(() => localStorage, {
  replacer: (_key, value) => (typeof value === 'string' ? maskSecrets(value).text : value),
});

/** By place. A draft outlasts its dialog and its window; what is stored has its secrets masked. */
const useDrafts = create<Drafts>()(persist(() => ({}), { name: 'handoff-drafts', storage }));

const FIELDS: Record<TextField, { rows: number; hint: string }> = {
  summary: { rows: 6, hint: 'What was done and where the work stands. Markdown works.' },
  next_actions: { rows: 4, hint: 'What the next agent should do first.' },
  stack: { rows: 2, hint: 'Carried over from the last handoff.' },
};

const TITLE = 'Write a handoff';

/** React's `autoFocus` acts before the dialog is open, and sets no attribute for it to find. */
const markForFocus = (element: HTMLElement | null): void => element?.setAttribute('autofocus', '');

interface ComposeFormProps {
  places: MemoryPlace[];
  initial: MemoryPlace;
  onClose(): void;
}

function describePlace({ folder, branch }: MemoryPlace): string {
  return `${folder ?? 'It has no folder on this machine'}${branch ? `, branch ${branch}` : ''}`;
}

function ComposeForm({ places, initial, onClose }: ComposeFormProps): ReactNode {
  const [place, setPlace] = useState(initial);
  const { project: filtered } = useParams();
  const { target, name } = place;
  const key = keyOf(place);
  // It follows no topic: a handoff that arrives meanwhile is one that this writer has not read.
  const { data: start, error } = useQuery('memory.draft', { target }, []);
  const draft = useDrafts((drafts) => drafts[key]);
  const texts = { summary: '', next_actions: '', stack: start?.stack ?? '', ...draft };

  /** What was typed goes along, unless the other place has a draft of its own. */
  function moveTo(next: MemoryPlace): void {
    const isTaken = Object.values(useDrafts.getState()[keyOf(next)] ?? {}).some(Boolean);
    if (!isTaken) useDrafts.setState({ [key]: undefined, [keyOf(next)]: draft });
    setPlace(next);
  }

  async function save(based_on: number): Promise<void> {
    const { id, redactions, warnings } = await request('memory.save', { target, ...texts, based_on });
    useDrafts.setState({ [key]: undefined });
    const masked = redactions > 0 ? ` Masked ${plural(redactions, 'secret')}.` : '';
    reportOutcome(`Saved #${id} for ${name}.${masked}`, warnings);
    if (filtered && filtered !== String(place.projectId)) chooseProject(place.projectId?.toString());
    setParams({ handoff: String(id), pinned: undefined });
  }

  return (
    <ConfirmDialog
      title={TITLE}
      confirmLabel="Save"
      onConfirm={start && texts.summary.trim() ? () => save(start.based_on) : undefined}
      onClose={onClose}
    >
      <Field label="For project" hint={describePlace(place)}>
        {(control) => (
          <select
            {...control}
            value={key}
            onChange={(event) => moveTo(places.find((each) => keyOf(each) === event.target.value) ?? place)}
          >
            {places.map((each) => (
              <option key={keyOf(each)} value={keyOf(each)}>
                {places.some((other) => other !== each && other.name === each.name)
                  ? `${each.name} (${each.folder ?? 'no folder here'})`
                  : each.name}
              </option>
            ))}
          </select>
        )}
      </Field>
      {READING_ORDER.map((field, index) => (
        <Field key={field} label={FIELD_TITLES[field]} hint={FIELDS[field].hint}>
          {(control) => (
            <textarea
              {...control}
              // A dialog would focus the project, where typing a summary chooses another.
              ref={index === 0 ? markForFocus : undefined}
              className="handoff-text"
              rows={FIELDS[field].rows}
              value={texts[field]}
              onChange={(event) => useDrafts.setState({ [key]: { ...draft, [field]: event.target.value } })}
            />
          )}
        </Field>
      ))}
      <ErrorNotice error={error} />
    </ConfirmDialog>
  );
}

/** Starts at the project that the screen shows, by its filter or its open handoff. */
export function ComposeDialog({ sidebarRoot, onClose }: { sidebarRoot: string; onClose(): void }): ReactNode {
  const [{ project, handoff }] = useState(useParams());
  const { data, error } = useQuery('memory.places', { handoffId: Number(handoff) || undefined }, []);
  if (!data && !error) return null;
  const { places = [], projectOfHandoff } = data ?? {};
  const initial = preferredPlace(places, sidebarRoot, Number(project) || projectOfHandoff) ?? places[0];
  if (initial) return <ComposeForm places={places} initial={initial} onClose={onClose} />;
  return (
    <ConfirmDialog title={TITLE} confirmLabel="Save" onConfirm={undefined} onClose={onClose}>
      {error ? <ErrorNotice error={error} /> : <p>No workspace has its folder. Add one first.</p>}
    </ConfirmDialog>
  );
}
