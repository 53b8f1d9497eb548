import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { attempt } from '../data/attempt';
import { useQuery } from '../data/use-query';
import { openModally } from '../ui/dialog';
import { usePalette } from './commands';
import { type PaletteEntry, paletteEntries } from './palette-entries';

const close = (): void => usePalette.setState({ open: false });
const reveal = (option: HTMLElement | null): void => void option?.scrollIntoView({ block: 'nearest' });

function run(entry: PaletteEntry): void {
  close();
  attempt(async () => entry.run());
}

export function Palette(props: { workspace: WorkspaceView; workspaces: WorkspaceView[] }): ReactNode {
  const [{ query, active }, setState] = useState({ query: '', active: 0 });
  const httpMode = useQuery('servers.list', {}, ['settings']).data?.httpMode ?? false;
  const entries = paletteEntries({ ...props, httpMode }, query.trim());

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setState({ query, active: (active + step + entries.length) % entries.length });
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing && entries[active]) run(entries[active]);
    else return;
    event.preventDefault();
  }

  /* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The combobox has the focus and the keys. */
  return (
    <dialog className="card palette" ref={openModally} onClose={close} closedby="any" aria-label="Command palette">
      <input
        role="combobox"
        aria-label="Command or search"
        aria-expanded
        aria-controls="palette-entries"
        aria-activedescendant={`palette-entry-${active}`}
        placeholder="Type a command, or something to search for"
        spellCheck={false}
        value={query}
        onChange={(event) => setState({ query: event.target.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id="palette-entries" role="listbox" aria-label="Commands">
        {entries.map((entry, index) => (
          <div
            key={entry.label + entry.hint}
            id={`palette-entry-${index}`}
            ref={index === active ? reveal : undefined}
            className="row"
            role="option"
            aria-selected={index === active}
            onClick={() => run(entry)}
          >
            <entry.icon />
            <span className="grow clip">{entry.label}</span>
            <kbd className="clip">{entry.hint}</kbd>
          </div>
        ))}
      </div>
    </dialog>
  );
}
