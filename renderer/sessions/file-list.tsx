import { type ReactNode, useState } from 'react';
import { SearchField } from '../ui/search-field';
import { ShowMore } from '../ui/show-more';

const FILES_SHOWN = 50;

export function FilePath({ path }: { path: string }): ReactNode {
  const start = path.lastIndexOf('/') + 1;
  return (
    <span className="mono grow">
      <span className="muted">{path.slice(0, start)}</span>
      {path.slice(start)}
    </span>
  );
}

interface FileListProps<File> {
  files: File[];
  /** Drawn above them, and given those that the filter leaves. */
  heading?(matching: File[]): ReactNode;
  children(file: File): ReactNode;
}

/** Any number of files, with a filter once there are many. */
export function FileList<File extends { path: string }>({ files, heading, children }: FileListProps<File>): ReactNode {
  const [filter, setFilter] = useState('');
  const matching = files.filter(({ path }) => path.toLowerCase().includes(filter.toLowerCase()));
  if (files.length === 0) return null;
  return (
    <div className="stack file-list">
      {(files.length > FILES_SHOWN || filter) && (
        <SearchField label="Filter files" value={filter} onChange={setFilter} />
      )}
      {heading?.(matching)}
      <ShowMore key={filter} items={matching} noun="file" first={FILES_SHOWN}>
        {(shown) => (shown.length > 0 ? <ul>{shown.map(children)}</ul> : <p className="muted">No file matches.</p>)}
      </ShowMore>
    </div>
  );
}
