import { FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallRow } from '@shared/contract/activity';
import { folderName } from '@shared/folder-name';
import { Ago, formatDuration } from '../ui/time';
import './activity.css';
import { Connection } from './connection';
import { OUTCOMES } from './outcomes';

function Outcome({ call: { outcome, changeId } }: { call: CallRow }): ReactNode {
  if (outcome === 'succeeded' && changeId) return <FilePen className="edited" aria-label="Changed files" />;
  const { Icon, tone, label } = OUTCOMES[outcome];
  return <Icon className={tone} aria-label={label} />;
}

function OutcomeTag({ call: { outcome, errorCode, exitCode } }: { call: CallRow }): ReactNode {
  if (outcome === 'succeeded') return null;
  const { tone, label } = OUTCOMES[outcome];
  const failure = errorCode === 'command_failed' ? `exit ${exitCode}` : errorCode;
  return <span className={`tag ${tone}`}>{outcome === 'failed' ? failure : label}</span>;
}

/** One call in a list: a single line where there is room, else two. */
export function CallLine({ call }: { call: CallRow }): ReactNode {
  return (
    <span className="call-line">
      <Outcome call={call} />
      <span className="what clip">
        <strong>{call.tool}</strong> <OutcomeTag call={call} /> <span className="mono muted">{call.gist}</span>
      </span>
      <span className="who muted small clip">
        {call.client} <Connection id={call.caller} />
        {call.source === 'client' && ' · own tool'}
        {call.root && ` · ${folderName(call.root)}`}
      </span>
      <span className="took muted small">{call.durationMs !== null && formatDuration(call.durationMs)}</span>
      <span className="when muted small">
        <Ago at={call.at} />
      </span>
    </span>
  );
}
