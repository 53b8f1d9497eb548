import { Undo2 } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useEffect, useId, useState } from 'react';
import { create } from 'zustand';
import type { ErrorInfo } from '@shared/errors';
import { plural } from '@shared/plural';
import { changesFile } from '@shared/sessions';
import { refresh, request } from '../data/bridge';
import { useParams } from '../data/navigation';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { openModally } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { ErrorNotice, Warning } from '../ui/notice';
import { reportOutcome } from '../ui/outcome';
import { RewindFiles } from './rewind-files';

interface Wish {
  session: string;
  turn?: number | undefined;
  /** The one file that is ticked at first. */
  only?: string;
  undo?: boolean;
}

interface Choices {
  /** Once set, its box stays while the next preview loads. */
  doubtful?: boolean;
  overwrite?: boolean;
  /** The files that the person has ticked or unticked. */
  ticks: Map<string, boolean>;
}

const useWish = create<{ wish?: Wish | undefined }>(() => ({}));

export const askToRewind = (wish: Wish): void => useWish.setState({ wish });
const close = (): void => useWish.setState({ wish: undefined });

function report({ session, undo }: Wish, count: number): void {
  if (undo) return reportOutcome(`Undid the rewind in ${plural(count, 'file')}.`);
  const undoButton = (
    <Button onClick={() => askToRewind({ session, undo: true })}>
      <Undo2 /> Undo…
    </Button>
  );
  reportOutcome(`Rewound ${plural(count, 'file')}.`, [], count > 0 && undoButton);
}

function Option({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange(isOn: boolean): void;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}

interface PreviewProps {
  wish: Wish;
  choices: Choices;
  onChoose(changes: Partial<Choices>): void;
  onPreviewAgain(): void;
}

/** It follows no topic: what is applied is what the person has been reading. */
function Preview({ wish, choices: { doubtful, overwrite, ticks }, onChoose, onPreviewAgain }: PreviewProps): ReactNode {
  const { only, ...scope } = wish;
  const input = { ...scope, doubtful, overwrite };
  const query = useQuery('sessions.previewRewind', input, []);
  const action = useAction();
  const { files: all = [], fingerprint } = query.data ?? {};
  const files = all.toSorted((a, b) => Number(b.path === only) - Number(a.path === only));

  const isTicked = (path: string): boolean => ticks.get(path) ?? path === (only ?? path);
  const tick = (paths: string[], isOn: boolean): void =>
    onChoose({ ticks: new Map([...ticks, ...paths.map((path) => [path, isOn] as const)]) });
  const changed = files.filter(changesFile).map(({ path }) => path);
  const except = changed.filter((path) => !isTicked(path));
  const count = changed.length - except.length;

  const isBlocked = wish.undo && query.error?.code === 'file_changed';
  const blocked: ErrorInfo | undefined = query.error && {
    ...query.error,
    action: 'Move that file aside, or tick the box below.',
  };
  const hasConflict = isBlocked || files.some((file) => file.action === 'conflict');
  // A file of which only some changes are in doubt says so in its note.
  const hasDoubt = files.some((file) => file.action === 'doubtful' || (changesFile(file) && file.note && !overwrite));

  async function apply(shown: string): Promise<void> {
    report(wish, await request('sessions.rewind', { ...input, fingerprint: shown, except }));
    refresh('sessions');
    close();
  }

  return (
    <>
      <div className="stack rewind-preview">
        {isBlocked ? (
          <ErrorNotice error={blocked} />
        ) : (
          <Loaded query={query}>
            {({ warnings }) => (
              <>
                {warnings.map((warning) => (
                  <Warning key={warning}>{warning}</Warning>
                ))}
                {files.length === 0 && <p className="notice quiet">There is nothing to take back.</p>}
                <RewindFiles input={input} files={files} isTicked={isTicked} onTick={wish.undo ? undefined : tick} />
              </>
            )}
          </Loaded>
        )}
      </div>
      <ErrorNotice error={action.error}>
        <Button onClick={onPreviewAgain}>Preview again</Button>
      </ErrorNotice>
      <div className="row wrap rewind-footer">
        <div className="stack tight">
          {(doubtful !== undefined || hasDoubt) && (
            <Option checked={doubtful ?? false} onChange={(isOn) => onChoose({ doubtful: isOn })}>
              Also take back changes that are in doubt
            </Option>
          )}
          {(overwrite !== undefined || hasConflict) && (
            <Option checked={overwrite ?? false} onChange={(isOn) => onChoose({ overwrite: isOn })}>
              Overwrite later work in files that conflict
            </Option>
          )}
        </div>
        <div className="row">
          {action.busy && <span className="muted">Changing the files…</span>}
          <Button disabled={action.busy} onClick={close}>
            Cancel
          </Button>
          <Button
            look="primary"
            aria-busy={action.busy}
            disabled={count === 0 || action.busy}
            onClick={() => fingerprint && action.run(() => apply(fingerprint))}
          >
            {wish.undo ? 'Undo the rewind' : count > 0 ? `Rewind ${plural(count, 'file')}` : 'Rewind'}
          </Button>
        </div>
      </div>
    </>
  );
}

/** Or a failure would have nowhere to show. */
function stayWhileBusy(event: SyntheticEvent): void {
  if (event.currentTarget.querySelector('[aria-busy=true]')) event.preventDefault();
}

function Dialog({ wish }: { wish: Wish }): ReactNode {
  const titleId = useId();
  const [choices, setChoices] = useState<Choices>({ ticks: new Map() });
  const [attempt, setAttempt] = useState(0);
  const title = wish.undo
    ? 'Undo the latest rewind?'
    : wish.turn
      ? `Rewind from turn ${wish.turn} on?`
      : 'Rewind this session?';
  return (
    <dialog
      className="card rewind-dialog"
      ref={openModally}
      onClose={close}
      onCancel={stayWhileBusy}
      aria-labelledby={titleId}
    >
      <div className="stack tight">
        <h2 id={titleId}>{title}</h2>
        <p className="muted">
          {wish.undo
            ? "The session's changes come back."
            : 'Only what this session changed is taken back, and you can undo that.'}{' '}
          Each diff leads from the file as it is to what it will be.
        </p>
      </div>
      <Preview
        key={attempt}
        wish={wish}
        choices={choices}
        onChoose={(changes) => setChoices({ ...choices, ...changes })}
        onPreviewAgain={() => setAttempt(attempt + 1)}
      />
    </dialog>
  );
}

/** Shows once `askToRewind` is called. */
export function RewindDialog(): ReactNode {
  const { wish } = useWish();
  const { session } = useParams();
  // A notification can open another session behind it.
  useEffect(() => close, [session]);
  return wish && <Dialog wish={wish} />;
}
