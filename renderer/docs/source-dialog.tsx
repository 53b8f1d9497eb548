import { type ReactNode, useState } from 'react';
import { describePlace, type FileLinks, type FilePlace } from '../markdown/file-places';
import { Button } from '../ui/button';
import { openModally } from '../ui/dialog';
import { SourceView } from './source-view';

/** Opens citations over the text that holds them. Outside a workspace, with no `root`, there are no links. */
export function useSourceDialog(root: string | undefined): { links: FileLinks | undefined; dialog: ReactNode } {
  const [place, setPlace] = useState<FilePlace>();
  if (!root) return { links: undefined, dialog: null };
  const dialog = place && (
    <dialog
      className="card source-dialog"
      ref={openModally}
      aria-label={describePlace(place)}
      onClose={() => setPlace(undefined)}
    >
      <SourceView root={root} place={place}>
        <Button onClick={() => setPlace(undefined)}>Close</Button>
      </SourceView>
    </dialog>
  );
  return { links: { open: setPlace }, dialog };
}
