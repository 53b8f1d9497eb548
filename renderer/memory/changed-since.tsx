import type { ReactNode } from 'react';
import type { ChangedSince } from '@shared/memory';
import './changed-since.css';

/** A longer list starts folded, so that the handoff itself stays in view. */
const MAX_UNFOLDED = 8;

export function ChangedSinceList({ changed: { files, count } }: { changed: ChangedSince }): ReactNode {
  if (count === 0) return null;
  const list = (
    <ul className="changed-since small" aria-label="Files changed since">
      {files.map(({ path, change }, index) => (
        <li key={index}>
          <span>{change}</span> <span className="mono">{path}</span>
        </li>
      ))}
      {count > files.length && <li>and {(count - files.length).toLocaleString()} more</li>}
    </ul>
  );
  if (count <= MAX_UNFOLDED) return list;
  return (
    <details>
      <summary>Show the files</summary>
      {list}
    </details>
  );
}
