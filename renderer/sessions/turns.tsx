import type { ReactNode } from 'react';
import type { SessionView, TurnOutline } from '@shared/contract/sessions';
import { plural } from '@shared/plural';
import { setParams, useParams } from '../data/navigation';
import { Button } from '../ui/button';
import { Ago } from '../ui/time';
import { Disclosure } from './disclosure';
import { TurnBody } from './turn-body';

function TurnLabel({ turn }: { turn: TurnOutline }): ReactNode {
  return (
    <>
      <span className="muted turn-number">Turn {turn.number}</span>
      <span className="headline grow clip">
        {turn.headline ?? <span className="muted">No request was recorded</span>}
      </span>
      {turn.isCutShort && <span className="tag bad">Cut short</span>}
      {turn.hasGap && <span className="tag busy">Incomplete</span>}
      {turn.isRewound && <span className="tag">Rewound</span>}
      {turn.doubtCount > 0 && <span className="tag busy">{turn.doubtCount.toLocaleString('en')} in doubt</span>}
      {turn.fileCount > 0 && <span className="tag">{plural(turn.fileCount, 'file')}</span>}
      <span className="muted small">
        <Ago at={turn.started_at} />
      </span>
    </>
  );
}

function Pager({ session: { turns, newer, older, turn_count } }: { session: SessionView }): ReactNode {
  if (newer === undefined && older === undefined) return null;
  // At the newest, the list follows the session again.
  const show = (turn = 0): void => setParams({ turn: turn < turn_count ? String(turn) : undefined });
  return (
    <div className="row wrap">
      <span className="muted grow">
        {turns.length > 1 ? `Turns ${turns[0]?.number} to` : 'Turn'} {turns.at(-1)?.number} of {turn_count}
      </span>
      <input
        type="number"
        className="turn-field"
        aria-label="Go to turn"
        placeholder="Go to turn"
        min={1}
        max={turn_count}
        onKeyDown={({ key, currentTarget: field }) => {
          if (key !== 'Enter' || !field.value || !field.reportValidity()) return;
          setParams({ allTurns: '1' });
          show(field.valueAsNumber);
        }}
      />
      <Button disabled={newer === undefined} onClick={() => show(newer)}>
        Newer
      </Button>
      <Button disabled={older === undefined} onClick={() => show(older)}>
        Older
      </Button>
    </div>
  );
}

/** Newest first, with the first one open. */
export function Turns({ session }: { session: SessionView }): ReactNode {
  const { turns, matchCount, turn_count } = session;
  const { turn: asked } = useParams();
  const isAsked = (number: number): boolean => String(number) === asked;
  return (
    <>
      {matchCount > 0 && matchCount < turn_count && (
        <p className="row muted">
          {plural(matchCount, 'turn matches', 'turns match')} the search.
          <Button look="plain" onClick={() => setParams({ allTurns: '1' })}>
            Show all turns
          </Button>
        </p>
      )}
      <Pager session={session} />
      <ol className="turns" aria-label="Turns">
        {turns.map((turn, index) => (
          <Disclosure
            key={`${turn.number} ${isAsked(turn.number)}`}
            className="turn"
            startsOpen={index === 0 || isAsked(turn.number)}
            label={<TurnLabel turn={turn} />}
          >
            <TurnBody session={session} outline={turn} />
          </Disclosure>
        ))}
      </ol>
    </>
  );
}
