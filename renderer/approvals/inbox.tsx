import { type ReactNode, useEffect, useState } from 'react';
import type { ApprovalRequest } from '@shared/contract/approvals';
import { folderName } from '@shared/folder-name';
import { Connection } from '../activity/connection';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { Button } from '../ui/button';
import { Diff } from '../ui/diff';
import { Monogram } from '../ui/monogram';
import { ErrorNotice } from '../ui/notice';
import { Output } from '../ui/output';
import { useElapsed } from '../ui/use-elapsed';
import './approvals.css';

/** A request that has just moved under the pointer must not take a click meant for the one before. */
const ARMING_MS = 400;

function Countdown({ until }: { until: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((Date.parse(until) - now) / 1000));
  return `Expires in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

function RequestCard({ approval }: { approval: ApprovalRequest }): ReactNode {
  const { id, client, caller, tool, root, detail, reveals, expiresAt } = approval;
  const action = useAction();
  const armed = useElapsed(ARMING_MS);
  const reply = (answer: 'once' | 'always' | 'deny') => (): void =>
    action.run(() => request('approvals.answer', { id, answer }));
  const lines = detail.trimEnd().split('\n').length;

  return (
    <section className="card stack approval" aria-label={`${client} wants to use ${tool}`}>
      <div className="row">
        <Monogram name={client} />
        <div className="grow">
          <p>
            <strong>{client}</strong> <Connection id={caller} /> wants to {reveals ? 'see secrets with' : 'use'}{' '}
            <code>{tool}</code> in <strong>{folderName(root)}</strong>
          </p>
          <p className="muted small clip" title={root}>
            {root}
          </p>
        </div>
        <span className="tag busy">
          <Countdown until={expiresAt} />
        </span>
      </div>
      {/^@@ /m.test(detail) ? (
        <Diff text={detail} />
      ) : (
        <Output label="Exactly what it would do">
          <code>{detail}</code>
        </Output>
      )}
      <ErrorNotice error={action.error} />
      <div className="row wrap">
        <Button look="primary" disabled={!armed || action.busy} onClick={reply('once')}>
          Allow once
        </Button>
        <Button disabled={!armed || action.busy} onClick={reply('always')}>
          Always allow exactly this here
        </Button>
        <Button look="danger" disabled={action.busy} onClick={reply('deny')}>
          Deny
        </Button>
        {(lines > 10 || detail.length > 600) && (
          <span className="muted small">
            {lines.toLocaleString()} {lines === 1 ? 'long line' : 'lines'}: read to the end.
          </span>
        )}
      </div>
    </section>
  );
}

export function Inbox({ waiting }: { waiting: ApprovalRequest[] }): ReactNode {
  return waiting.map((approval, position) => <RequestCard key={`${approval.id} ${position}`} approval={approval} />);
}
