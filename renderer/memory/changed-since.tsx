import type { ReactNode } from 'react';
import type { ChangedSince } from '@shared/memory';
import './changed-since.css';

export function ChangedSinceList({ changed: { files, count } }: { changed: ChangedSince }): ReactNode {
  if (count === 0) return null;
  return (
    <ul className="changed-since small" aria-label="Files changed since">
      {files.map(({ path, change }, index) => (
        <li key={index}>
          <span>{change}</span> <span className="mono">{path}</span>
        </li>
      ))}
      {count > files.length && <li>and {(count - files.length).toLocaleString()} more</li>}
    </ul>
  );
}
