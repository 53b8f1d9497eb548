import { INTERRUPTED, type Shortfall } from '@shared/shortfall';
import { type CallRecord, type ToolCall, writeNow, writeOrRefuse, writeSoon } from './activity';

const running = new Set<RunningCall>();

// Ahead of the listener that writes the last rows.
process.prependListener('exit', () => {
  for (const call of running) call.end(INTERRUPTED);
});

/** A call's row in the activity record, from its start to its end. */
export class RunningCall {
  private readonly record: CallRecord;
  private readonly startedAt = performance.now();
  private waitingSince: number | undefined;
  private hasChanges = false;

  constructor(call: Omit<ToolCall, 'durationMs'>) {
    this.record = { ...call, at: new Date().toISOString(), state: 'running', durationMs: 0, waitedMs: 0 };
  }

  /** Once its row has been written. */
  get id(): number | undefined {
    return this.record.id;
  }

  get root(): string | undefined {
    return this.record.root;
  }

  get shortfall(): Shortfall | undefined {
    return this.record.error;
  }

  begin(): void {
    running.add(this);
    writeSoon(this.record);
  }

  note(facts: Partial<Pick<ToolCall, 'root' | 'turnId' | 'changeId' | 'approval' | 'error'>>): void {
    Object.assign(this.record, facts);
    if (this.record.id !== undefined) writeSoon(this.record);
  }

  setWaiting(isWaiting: boolean): void {
    if (this.record.state === 'ended') return;
    const now = performance.now();
    this.record.waitedMs += now - (this.waitingSince ?? now);
    this.waitingSince = isWaiting ? now : undefined;
    this.record.state = isWaiting ? 'waiting' : 'running';
    writeSoon(this.record);
  }

  /** Stores the row before the call changes anything. If it is `required` and cannot be stored, this throws. */
  beforeChanging({ required }: { required: boolean }): void {
    this.hasChanges = true;
    (required ? writeOrRefuse : writeNow)(this.record);
  }

  /** `failure` takes the place of a reported shortfall, whose output it keeps. */
  end(failure?: Shortfall): void {
    const { record } = this;
    if (this.waitingSince !== undefined) this.setWaiting(false);
    running.delete(this);
    record.state = 'ended';
    record.durationMs = performance.now() - this.startedAt - record.waitedMs;
    if (failure) record.error = { ...failure, output: failure.output || record.error?.output };
    // A kill just after the reply must not make a finished change look interrupted.
    (this.hasChanges ? writeNow : writeSoon)(record);
  }
}
