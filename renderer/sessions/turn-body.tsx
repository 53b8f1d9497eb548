import { Circle, CircleCheck, CircleDot, Rewind } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionView, TurnOutline } from '@shared/contract/sessions';
import type { PlanStep, SessionCall } from '@shared/sessions';
import { OUTCOMES } from '../activity/outcomes';
import { navigate } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Warning } from '../ui/notice';
import { Output } from '../ui/output';
import { ShowMore } from '../ui/show-more';
import { formatDuration } from '../ui/time';
import { ChangedFiles } from './changed-files';
import { Disclosure } from './disclosure';
import { askToRewind } from './rewind-dialog';

const STEPS = {
  done: { Icon: CircleCheck, label: 'Done', tone: 'good' },
  in_progress: { Icon: CircleDot, label: 'In progress', tone: 'busy' },
  pending: { Icon: Circle, label: 'To do', tone: 'quiet' },
};

function Plan({ steps }: { steps: PlanStep[] }): ReactNode {
  return (
    <ol className="plan">
      {steps.map(({ text, status }, index) => {
        const { Icon, label, tone } = STEPS[status];
        return (
          <li key={index} className="row">
            <Icon className={tone} aria-label={label} />
            {text}
          </li>
        );
      })}
    </ol>
  );
}

function Call({ call, startsOpen }: { call: SessionCall; startsOpen: boolean }): ReactNode {
  const { id, tool, source, command, gist, outcome, exit_code, duration_ms, output } = call;
  const { Icon, tone, label } = OUTCOMES[outcome];
  const ending = exit_code ? `exit ${exit_code}` : outcome === 'unknown' ? 'Outcome not told' : label;
  return (
    <Disclosure
      className="call"
      startsOpen={startsOpen}
      label={
        <>
          <Icon className={tone} aria-label={label} />
          <span className="mono grow clip">
            {(command === null || source === 'deckhand') && <span className="muted">{tool} </span>}
            {command ?? gist}
          </span>
          {outcome !== 'succeeded' && <span className={`tag ${tone}`}>{ending}</span>}
          {duration_ms !== null && <span className="muted small took">{formatDuration(duration_ms)}</span>}
        </>
      }
    >
      <div className="opened">
        <Output label={output ? 'The command and the end of its output' : 'The call'}>
          <code className="file">{command === null ? `${tool} ${gist}` : `$ ${command}`}</code>
          {output && <code>{output}</code>}
        </Output>
        <Button look="plain" onClick={() => navigate({ screen: 'activity', params: { call: String(id) } })}>
          Open in Activity
        </Button>
      </div>
    </Disclosure>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="turn-part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function TurnBody({ session, outline }: { session: SessionView; outline: TurnOutline }): ReactNode {
  const { id, reason, turn_count, hasCheckpoints } = session;
  const { number: turn, version } = outline;
  return (
    <Loaded query={useQuery('sessions.turn', { id, turn }, [], { version })}>
      {({ request, calls, plan, last_words, failure, files, gap }) => (
        <div className="turn-body stack">
          <p className={request ? 'request' : 'muted'}>{request ?? 'The client did not tell what was asked.'}</p>
          {plan.length > 0 && (
            <Part title="Plan">
              <Plan steps={plan} />
            </Part>
          )}
          {calls.length > 0 && (
            <Part title="Commands and edits">
              <ShowMore items={calls} noun="call" first={30}>
                {(shown) => (
                  <ol>
                    {shown.map((call) => (
                      <Call key={call.id} call={call} startsOpen={call === calls.at(-1) && call.output !== null} />
                    ))}
                  </ol>
                )}
              </ShowMore>
            </Part>
          )}
          {last_words && (
            <Part title="Last words">
              <Markdown text={last_words} keepBreaks headingLevel={4} />
            </Part>
          )}
          {failure && (turn < turn_count || failure !== reason) && <p className="notice bad">Cut short: {failure}</p>}
          {gap && <Warning>{gap}</Warning>}
          {files.length > 0 && (
            <Part title="Files">
              <ChangedFiles id={id} turn={turn} files={files} />
            </Part>
          )}
          {hasCheckpoints && (
            <div className="row">
              <Button onClick={() => askToRewind({ session: id, turn })}>
                <Rewind /> Rewind from turn {turn} on…
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}
