import { type ReactNode, useState } from 'react';
import { plural } from '@shared/plural';
import { Button } from './button';

interface ShowMoreProps<Item> {
  items: Item[];
  noun: string;
  /** How many are drawn at first. Each click doubles it. */
  first: number;
  children(shown: Item[]): ReactNode;
}

export function ShowMore<Item>({ items, noun, first, children }: ShowMoreProps<Item>): ReactNode {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  return (
    <>
      {children(items.slice(0, count))}
      {left > 0 && (
        <div className="row">
          <Button look="plain" onClick={() => setCount(2 * count)}>
            Show {plural(Math.min(left, count), `more ${noun}`)}
          </Button>
          {left > count && <span className="muted small">{plural(left, noun)} not shown</span>}
        </div>
      )}
    </>
  );
}
