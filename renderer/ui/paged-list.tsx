import { memo, type ReactNode, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { ChannelInput, ChannelName, ChannelResult } from '@shared/contract';
import type { RowPage } from '@shared/contract/channel';
import type { ChangeTopic } from '@shared/contract/topics';
import { type Query, useQuery } from '../data/use-query';
import { Loaded } from './loaded';
import { RowWindow } from './row-window';

/** Three blocks are held at a time: the one in view and those beside it. */
const BLOCK = 80;

type RowOf<Name extends ChannelName> = ChannelResult<Name> extends RowPage<infer Row> ? Row : never;

interface PagedListProps<Name extends ChannelName> {
  label: string;
  /** Takes `pageInput` and answers with a `RowPage`. */
  channel: Name;
  input: Omit<ChannelInput<Name>, 'offset' | 'limit'>;
  topics: ChangeTopic[];
  rowHeight: number;
  idOf(row: RowOf<Name>): string | number;
  selected: string | number | undefined;
  onSelect(row: RowOf<Name>): void;
  empty: ReactNode;
  children(row: RowOf<Name>): ReactNode;
}

/** Scrolling changes neither prop, so only the rows that come into view are drawn. */
const RowContent = memo(({ row, draw }: { row: unknown; draw(row: never): ReactNode }) => draw(row as never));

/** A live list of any length that loads only the rows near those in view. It fills its flex parent. */
export function PagedList<Name extends ChannelName>(props: PagedListProps<Name>): ReactNode {
  const { label, channel, input, topics, rowHeight, idOf, selected, onSelect, empty, children } = props;
  const filter = JSON.stringify(input);
  const element = useRef<HTMLDivElement>(null);
  const [inView, setInView] = useState({ filter, block: 0 });
  const onFirstInView = useCallback(
    (index: number) => {
      const block = Math.floor(index / BLOCK);
      setInView((earlier) => (earlier.filter === filter && earlier.block === block ? earlier : { filter, block }));
    },
    [filter],
  );

  const offset = inView.filter === filter ? Math.max(0, inView.block - 1) * BLOCK : 0;
  const query = useQuery(channel, { ...input, offset, limit: 3 * BLOCK } as ChannelInput<Name>, topics, {
    keepPrevious: true,
  }) as Query<RowPage<RowOf<Name>>>;
  const loadedFrom = (query.input as { offset: number } | undefined)?.offset ?? 0;

  // A key can jump to a row that is still to load.
  const wanted = useRef<number>(undefined);
  const selectWanted = useEffectEvent(() => {
    const row = wanted.current === undefined ? undefined : query.data?.rows[wanted.current - loadedFrom];
    if (!row) return;
    wanted.current = undefined;
    onSelect(row);
  });
  useEffect(() => selectWanted(), [query.data]);

  // New rows arrive on top. Someone who has scrolled down keeps the rows they are reading.
  const earlier = useRef<{ total: number; asked: string }>(undefined);
  useLayoutEffect(() => {
    const now = query.data && {
      total: query.data.total,
      asked: JSON.stringify({ ...(query.input as object), offset: 0 }),
    };
    const added = now && now.asked === earlier.current?.asked ? now.total - earlier.current.total : 0;
    if (added > 0 && element.current?.scrollTop) element.current.scrollBy(0, added * rowHeight);
    earlier.current = now;
  }, [query.data, query.input, rowHeight]);

  if (!query.data) return <Loaded query={query}>{() => null}</Loaded>;
  const { total, rows } = query.data;
  if (total === 0) return empty;

  const selectedInPage = rows.findIndex((row) => String(idOf(row)) === String(selected));

  function choose(index: number): void {
    const row = rows[index - loadedFrom];
    wanted.current = row ? undefined : index;
    if (row) onSelect(row);
  }

  return (
    <RowWindow
      key={filter}
      ref={element}
      label={label}
      count={total}
      rowHeight={rowHeight}
      active={selectedInPage < 0 ? undefined : loadedFrom + selectedInPage}
      onChoose={choose}
      onFirstInView={onFirstInView}
    >
      {(index) => {
        const row = rows[index - loadedFrom];
        return row && <RowContent row={row} draw={children} />;
      }}
    </RowWindow>
  );
}
