import { type ReactNode, useState } from 'react';
import type { FileExcerpt } from '@shared/contract/docs';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { describePlace, type FilePlace } from '../markdown/file-places';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { Loaded } from '../ui/loaded';
import { ErrorNotice, Warning } from '../ui/notice';
import './source-view.css';

const reveal = (line: HTMLElement | null): void => line?.scrollIntoView({ block: 'start' });

interface LinesProps {
  excerpt: FileExcerpt;
  place: FilePlace;
  around: number;
  goTo(line: number): void;
}

function Lines({ excerpt: { firstLine, lines, totalLines }, place, around, goTo }: LinesProps): ReactNode {
  const { line: from = 0, endLine: to = from } = place;
  const lastLine = firstLine + lines.length - 1;
  return (
    <>
      {from > totalLines && (
        <Warning>The file now ends at line {totalLines}, so it has changed since it was cited.</Warning>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it */}
      <section className="source-lines mono" tabIndex={0} aria-label={`Lines of ${place.path}`}>
        {firstLine > 1 && <Button onClick={() => goTo(firstLine)}>Earlier lines</Button>}
        {lines.map((text, index) => {
          const number = firstLine + index;
          const Line = number >= from && number <= to ? 'mark' : 'div';
          return (
            <Line key={number} data-line={number} ref={number === Math.min(around, totalLines) ? reveal : undefined}>
              {text}
            </Line>
          );
        })}
        {lastLine < totalLines && <Button onClick={() => goTo(lastLine)}>Later lines</Button>}
      </section>
    </>
  );
}

interface SourceViewProps {
  root: string;
  place: FilePlace;
  /** More buttons for its header. */
  children?: ReactNode;
}

/** A file with the cited lines marked and in view. Give it a new key for each place. */
export function SourceView({ root, place, children }: SourceViewProps): ReactNode {
  const [around, setAround] = useState(place.line ?? 1);
  const query = useQuery('docs.excerpt', { root, path: place.path, around }, ['files']);
  const copying = useAction();
  return (
    <div className="source-view">
      <header className="row">
        <h2 className="mono grow">{describePlace(place)}</h2>
        <CopyButton label="Copy path" text={() => describePlace({ ...place, endLine: undefined })} action={copying} />
        {children}
      </header>
      <ErrorNotice error={copying.error} />
      <Loaded query={query}>
        {(excerpt) => <Lines excerpt={excerpt} place={place} around={around} goTo={setAround} />}
      </Loaded>
    </div>
  );
}
