import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';

interface RemoveKeyProps {
  owner: string;
  onRemove(): Promise<unknown>;
  /** What stops working. */
  children: ReactNode;
}

export function RemoveKey({ owner, onRemove, children }: RemoveKeyProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Remove key</Button>
      {isAsking && (
        <ConfirmDialog
          title={`Remove the key for ${owner}?`}
          confirmLabel="Remove"
          onConfirm={onRemove}
          onClose={() => setAsking(false)}
        >
          <p>It is deleted from the OS keychain, and Deckhand has no copy. {children}</p>
        </ConfirmDialog>
      )}
    </>
  );
}
