import { SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { SearchHit } from '@shared/contract/docs';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { ErrorNotice, Warning } from '../ui/notice';
import { SearchField } from '../ui/search-field';

interface SearchProps {
  root: string;
  query: string;
  onQuery(query: string): void;
  chosen: SearchHit | undefined;
  onChoose(hit: SearchHit): void;
}

const keyOf = ({ source, startLine }: SearchHit): string => `${source}:${startLine}`;

function highlighted(text: string, query: string): ReactNode {
  const words = query.match(/[\p{L}\p{N}_]{2,}/gu)?.slice(0, 20);
  if (!words) return text;
  const pieces = text.split(new RegExp(`(${words.join('|')})`, 'iu'));
  return pieces.map((piece, index) => (index % 2 ? <b key={index}>{piece}</b> : piece));
}

function Hits({ root, query, onQuery, chosen, onChoose }: SearchProps): ReactNode {
  const hits = useQuery('docs.search', { root, query }, ['index'], { keepPrevious: true });
  const indexing = useAction();
  if (hits.error?.code === 'SEARCH_INDEX_MISSING') {
    return (
      <Empty icon={SearchX} title="Not indexed yet" text="Results appear as soon as it is.">
        <Button onClick={() => indexing.run(() => request('workspaces.reindex', { root }))}>Index now</Button>
        <ErrorNotice error={indexing.error} />
      </Empty>
    );
  }
  if (hits.data?.hits.length === 0 && !hits.data.note) {
    return (
      <Empty icon={SearchX} title="Nothing matches" text="Try other words, or a name from the code.">
        <Button onClick={() => onQuery('')}>Clear the search</Button>
      </Empty>
    );
  }
  return (
    <Loaded query={hits}>
      {({ hits: all, note }) => (
        <>
          {note && <Warning>{note}</Warning>}
          <ul className="docs-hits" aria-label="Results">
            {all.map((hit, index) => (
              <li key={index}>
                <button
                  type="button"
                  aria-current={chosen && keyOf(chosen) === keyOf(hit)}
                  onClick={() => onChoose(hit)}
                >
                  <strong className="clip">{hit.section || hit.source}</strong>
                  <span className="clip mono muted">{keyOf(hit)}</span>
                  <span className="snippet small muted">{highlighted(hit.snippet, query)}</span>
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </Loaded>
  );
}

/** The search box and its results. The arrow keys and Enter choose a result while the box keeps the focus. */
export function SearchResults(props: SearchProps): ReactNode {
  const results = useRef<HTMLDivElement>(null);
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    const buttons = [...(results.current?.querySelectorAll<HTMLElement>('li > button') ?? [])];
    const next = buttons[Math.max(0, buttons.findIndex(({ ariaCurrent }) => ariaCurrent === 'true') + step)];
    next?.scrollIntoView({ block: 'nearest' });
    next?.click();
  }
  return (
    <>
      <SearchField
        label="Search code and documents"
        placeholder="Search code and docs"
        maxLength={2000}
        value={props.query}
        onChange={props.onQuery}
        onKeyDown={onKeyDown}
      />
      {props.query.trim() && (
        <div className="docs-results" ref={results}>
          <Hits {...props} />
        </div>
      )}
    </>
  );
}
