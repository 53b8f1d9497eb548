import { Rewind, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionView } from '@shared/contract/sessions';
import { plural } from '@shared/plural';
import { Button } from '../ui/button';
import { ShowMore } from '../ui/show-more';
import { Ago } from '../ui/time';
import { askToRewind } from './rewind-dialog';

/** They are undone in turn, newest first. */
export function PastRewinds({ session: { id, rewinds } }: { session: SessionView }): ReactNode {
  const latest = rewinds.find(({ undone }) => !undone);
  if (rewinds.length === 0) return null;
  return (
    <ShowMore items={rewinds} noun="rewind" first={3}>
      {(shown) => (
        <ul className="past-rewinds" aria-label="Rewinds">
          {shown.map((rewind) => (
            <li key={rewind.id} className="row muted">
              <Rewind />
              <span className="grow">
                Rewound {plural(rewind.file_count, 'file')} from turn {rewind.from_turn} on, <Ago at={rewind.at} />
              </span>
              {rewind.undone && <span className="tag">Undone</span>}
              {rewind === latest && (
                <Button look="plain" onClick={() => askToRewind({ session: id, undo: true })}>
                  <Undo2 /> Undo…
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
    </ShowMore>
  );
}
