import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ToolRun, ToolView } from '@shared/contract/tools';
import type { Failure } from '@shared/errors';
import { Inbox } from '../approvals/inbox';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { Data } from '../ui/data';
import { Form } from '../ui/form';
import { ErrorNotice, withCode } from '../ui/notice';
import { Status } from '../ui/status';
import { formatDuration } from '../ui/time';
import { fromText, toText } from './form-values';
import { LanguageServers } from './language-servers';
import { SchemaField } from './schema-field';

const LEADING_FIELDS = 2;

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

function Result({ run: { answer, shortfall, images, durationMs } }: { run: ToolRun }): ReactNode {
  const action = useAction();
  const succeeded = answer.ok && !shortfall;
  return (
    <section className="stack" aria-label="Result" ref={reveal}>
      <div className="row">
        <Status tone={succeeded ? 'good' : 'bad'}>
          {succeeded ? 'Succeeded' : 'Failed'} in {formatDuration(durationMs)}
        </Status>
        <span className="grow" />
        <CopyButton label="Copy JSON" text={() => JSON.stringify(answer, null, 2)} action={action} />
      </div>
      <ErrorNotice error={action.error ?? (answer as Partial<Failure>).error} />
      {shortfall && (
        <p className="notice bad">
          {shortfall.message} <code className="muted">{shortfall.code}</code>
        </p>
      )}
      {images.map(({ data, mimeType }, index) => (
        <img key={index} src={`data:${mimeType};base64,${data}`} alt="What the tool returned" />
      ))}
      {answer.ok && <Data label="Answer" value={answer} />}
    </section>
  );
}

function WaitingApproval({ root }: { root: string }): ReactNode {
  const { data = [] } = useQuery('approvals.waiting', {}, ['approvals']);
  const own = data.filter((approval) => approval.root === root && approval.client === 'deckhand-panel');
  return (
    own.length > 0 && (
      <div className="stack" ref={reveal}>
        <Inbox waiting={own} />
      </div>
    )
  );
}

export function ToolConsole({ root, tool }: { root: string; tool: ToolView }): ReactNode {
  const { name, description, example } = tool;
  const { properties = {}, required = [] } = tool.schema;
  const [texts, setTexts] = useState<Record<string, string>>({ project_path: root });
  const [showsAll, setShowsAll] = useState(false);
  const [run, setRun] = useState<ToolRun>();
  const action = useAction();
  const fields = Object.entries(properties).map(([key, schema]) => {
    const field = { name: key, schema, required: required.includes(key), text: texts[key] ?? '' };
    return { ...field, ...fromText(schema, field.text, field.required) };
  });
  const canRun = !action.busy && !fields.some(({ problem }) => problem);

  const leading = fields.filter((field, index) => field.required || index < LEADING_FIELDS);
  const others = fields.filter((field) => !leading.includes(field));
  const draw = (group: typeof fields): ReactNode => (
    <div className="fields">
      {group.map(({ value: _value, problem, ...field }) => (
        <SchemaField
          key={field.name}
          {...field}
          problem={problem}
          onChange={(text) => setTexts({ ...texts, [field.name]: text })}
        />
      ))}
    </div>
  );

  function start(): void {
    if (!canRun) return;
    const input = Object.fromEntries(
      fields.flatMap((field) => (field.value === undefined ? [] : [[field.name, field.value]])),
    );
    setRun(undefined);
    action.run(() => request('tools.run', { root, name, input }).then(setRun));
  }

  function fillInExample(): void {
    if (others.some((field) => example?.[field.name] !== undefined)) setShowsAll(true);
    setTexts(Object.fromEntries(fields.map((field) => [field.name, toText(field.schema, example?.[field.name])])));
  }

  return (
    <section className="detail console" aria-label="Console">
      <div className="stack tight">
        <h2>{name}</h2>
        <p className="muted">{withCode(description)}</p>
      </div>
      {name === 'code_intel' && <LanguageServers root={root} />}
      <Form onSubmit={start}>
        {draw(leading)}
        {others.length > 0 && (
          <details open={showsAll} onToggle={(event) => setShowsAll(event.currentTarget.open)}>
            <summary>More arguments ({others.length})</summary>
            {draw(others)}
          </details>
        )}
        <div className="row wrap">
          <Button type="submit" look="primary" disabled={!canRun}>
            <Play />
            {action.busy ? 'Running…' : 'Run'}
          </Button>
          {action.busy && (
            <Button onClick={() => void request('tools.cancel', { root, name }).catch(() => {})}>Cancel</Button>
          )}
          {example && !action.busy && <Button onClick={fillInExample}>Fill in an example</Button>}
          <span className="muted small">Checked and recorded like an agent's call.</span>
        </div>
      </Form>
      <ErrorNotice error={action.error} />
      {action.busy && <WaitingApproval root={root} />}
      {run && <Result run={run} />}
    </section>
  );
}
