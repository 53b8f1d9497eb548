import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useId } from 'react';

const OVERSCAN = 8;

interface RowWindowProps {
  ref: RefObject<HTMLDivElement | null>;
  label: string;
  count: number;
  rowHeight: number;
  /** The index of the selected row. */
  active: number | undefined;
  onChoose(index: number): void;
  onFirstInView(index: number): void;
  /** Gives nothing for a row that is still to load. */
  children(index: number): ReactNode;
}

/** A list box of any length that draws only the rows in view. It fills its flex parent. */
export function RowWindow(props: RowWindowProps): ReactNode {
  const { ref, label, count, rowHeight, active, onChoose, onFirstInView, children } = props;
  const id = useId();
  // oxlint-disable-next-line react/incompatible-library -- This build does not use the React Compiler.
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => ref.current,
    estimateSize: () => rowHeight,
    overscan: OVERSCAN,
  });
  const items = virtualizer.getVirtualItems();
  const first = virtualizer.range?.startIndex ?? 0;
  useEffect(() => onFirstInView(first), [onFirstInView, first]);

  function onKeyDown(event: KeyboardEvent): void {
    const from = active ?? first;
    const page = Math.max(1, Math.ceil(event.currentTarget.clientHeight / rowHeight) - 1);
    const arrowStep = active === undefined ? 0 : 1;
    const target = {
      ArrowDown: from + arrowStep,
      ArrowUp: from - arrowStep,
      PageDown: from + page,
      PageUp: from - page,
      Home: 0,
      End: count - 1,
    }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, target));
    virtualizer.scrollToIndex(index);
    onChoose(index);
  }

  /* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- A select cannot hold rich rows; the list has the focus and the keys. */
  return (
    <div
      ref={ref}
      className="paged-list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={items.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const row = children(index);
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={count}
              aria-label={row ? undefined : 'Loading'}
              style={{ top: start, height: size }}
              onClick={() => row && onChoose(index)}
            >
              {row || <span className="skeleton" />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
