import { FolderPlus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { DeckhandError } from '@shared/errors';
import { attempt } from '../data/attempt';
import { Empty } from '../ui/empty';
import { addWorkspace } from './add-workspace';

function droppedPath(transfer: DataTransfer): string {
  const [file] = transfer.files;
  const path = file && window.deckhand?.pathOf(file);
  if (path) return path;
  const url = transfer.getData('text/uri-list').match(/^file:\/\/\/\S+/m)?.[0];
  if (url) return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, '');
  throw new DeckhandError(
    'DROP_WITHOUT_PATH',
    'The browser does not say where that folder is.',
    'Type its path under Workspaces, or use the desktop app.',
  );
}

/** Adds a folder that is dropped anywhere on the window. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // Dragging a link or text within the page is not a drop from outside.
    let isInternal = false;
    const accepts = ({ dataTransfer, target }: DragEvent): boolean =>
      !isInternal &&
      !(target instanceof HTMLInputElement && target.type === 'file') &&
      !!dataTransfer?.types.some((type) => type === 'Files' || type === 'text/uri-list');

    function onDrag(event: DragEvent): void {
      if (!accepts(event)) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      const { dataTransfer } = event;
      if (event.type === 'drop' && dataTransfer) attempt(async () => addWorkspace(droppedPath(dataTransfer)));
    }
    addEventListener('dragstart', () => (isInternal = true), { signal });
    addEventListener('dragend', () => (isInternal = false), { signal });
    addEventListener('dragleave', (event) => event.relatedTarget ?? setOver(false), { signal });
    addEventListener('dragover', onDrag, { signal });
    addEventListener('drop', onDrag, { signal });
    return () => listening.abort();
  }, []);

  return (
    isOver && (
      <div className="drop-zone">
        <Empty icon={FolderPlus} title="Drop a folder to add it as a workspace" />
      </div>
    )
  );
}
