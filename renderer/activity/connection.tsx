import type { ReactNode } from 'react';

/** The start of the id is enough to tell apart the windows that one person has open. */
export const connectionName = (id: string): string => `#${id.slice(0, 4)}`;

export function Connection({ id }: { id: string | null }): ReactNode {
  return (
    id && (
      <span className="muted" title="Its connection. Each window of a client has its own.">
        {connectionName(id)}
      </span>
    )
  );
}
