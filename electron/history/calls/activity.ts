import type { Approval } from '@shared/access';
import { DeckhandError, describeError, messageOf } from '@shared/errors';
import { INTERRUPTED, type Shortfall } from '@shared/shortfall';
import { discardLock, holdMarker, isMarkerHeld } from '@/platform/storage/process-lock';
import { type Database, sql } from '@/platform/storage/sqlite';
import { isDamagedDatabase } from '@/platform/storage/sqlite-file';
import { activityDatabase } from './database';
import { maskedEnd, type RecordedArguments, recordedArguments } from './recorded-text';
import { makeRoomAfter } from './retention';

const WRITE_DELAY_MS = 50;
/** Calls come in bursts, which share one marker. */
const MARKER_LINGER_MS = 1000;

export interface ToolCall {
  client: string;
  /** The id of the connection. */
  caller?: string;
  root: string | undefined;
  tool: string;
  rawArguments: unknown;
  /** Without the wait for approval. */
  durationMs: number;
  error?: Shortfall;
  /** The entry of the change journal that the call made. */
  changeId?: number;
  approval?: Approval;
  /** The turn of a session that it is part of. */
  turnId?: number;
  /** Asked when the row is written, so that no call waits for the answer. */
  findTurn?(root: string): number | undefined;
}

export interface CallRecord extends ToolCall {
  at: string;
  state: 'running' | 'waiting' | 'ended';
  waitedMs: number;
  /** Once it has been written. */
  id?: number;
  masked?: RecordedArguments & { root: string | undefined };
}

/** Its session may have been erased meanwhile. */
const TURN = '(SELECT id FROM turns WHERE id = @turnId)';

const INSERT = `INSERT INTO calls (at, client, caller, root, tool, arguments, state, marker, duration_ms, waited_ms,
    error_code, error_message, exit_code, output, change_id, approval, turn_id)
  VALUES (@at, @client, @caller, @root, @tool, @json, @state, @marker, @durationMs, @waitedMs,
    @errorCode, @errorMessage, @exitCode, @output, @changeId, @approval, ${TURN})`;

// The id alone could name another call's row in a database that was replaced meanwhile.
const UPDATE = `UPDATE calls SET root = @root, arguments = @json, state = @state, marker = @marker,
    duration_ms = @durationMs, waited_ms = @waitedMs, error_code = @errorCode, error_message = @errorMessage,
    exit_code = @exitCode, output = @output, change_id = @changeId, approval = @approval,
    turn_id = ${TURN}
  WHERE id = @id AND at = @at AND caller IS @caller`;

const unwritten = new Set<CallRecord>();
/** Those whose stored row says that they still run. */
const storedOpen = new Set<CallRecord>();
let held: ReturnType<typeof holdMarker> | undefined;
let writing: NodeJS.Timeout | undefined;
let lingering: NodeJS.Timeout | undefined;
let hasSwept = false;

function releaseMarker(): void {
  held = void held?.release();
}

function writeRow(database: Database, call: CallRecord): number {
  const { id, caller, root, state, error, changeId, approval } = call;
  // Paths can be followed to a file of secrets only once the workspace is known.
  if (!call.masked || call.masked.root !== root) call.masked = { root, ...recordedArguments(call.rawArguments, root) };
  const { json, maskMessage } = call.masked;
  const values = {
    ...call,
    caller,
    json,
    changeId,
    approval,
    turnId: (call.turnId ??= root === undefined ? undefined : call.findTurn?.(root)),
    marker: state === 'ended' ? null : (held ??= holdMarker()).marker,
    errorCode: error?.code,
    errorMessage: error && maskMessage(error.message),
    exitCode: error?.exitCode,
    output: error?.output ? maskedEnd(error.output) : null,
  };
  if (id !== undefined && sql(database, UPDATE).run(values).changes > 0) return id;
  const newId = Number(sql(database, INSERT).run(values).lastInsertRowid);
  makeRoomAfter(newId);
  return newId;
}

/** Ends the rows of processes that died, which could not do so themselves. */
export function sweepAbandonedCalls(): void {
  const database = activityDatabase();
  const markers = sql<string>(database, 'SELECT DISTINCT marker FROM calls WHERE marker IS NOT NULL').pluck().all();
  for (const marker of markers.filter((each) => !isMarkerHeld(each))) {
    sql(
      database,
      "UPDATE calls SET state = 'abandoned', marker = NULL, error_code = ?, error_message = ? WHERE marker = ?",
    ).run(INTERRUPTED.code, 'Its server was killed or crashed before the call ended.', marker);
    discardLock(marker);
  }
}

function writeRows(calls: CallRecord[]): void {
  const database = activityDatabase();
  if (!hasSwept) sweepAbandonedCalls();
  hasSwept = true;
  const write = database.transaction(() => calls.map((call) => ({ call, id: writeRow(database, call) })));
  for (const { call, id } of write.immediate()) {
    call.id = id;
    if (call.state !== 'ended') storedOpen.add(call);
  }
}

function writeUnwritten(): void {
  const calls = [...unwritten];
  unwritten.clear();
  writing = void clearTimeout(writing);
  if (calls.length === 0) return;
  try {
    writeRows(calls);
  } catch (error) {
    if (!isDamagedDatabase(error)) throw error;
    // An empty database has taken the place of the damaged one.
    writeRows(calls);
  } finally {
    for (const call of calls) if (call.state === 'ended') storedOpen.delete(call);
    clearTimeout(lingering);
    if (held && storedOpen.size === 0) lingering = setTimeout(releaseMarker, MARKER_LINGER_MS).unref();
  }
}

export function writePending(): void {
  try {
    writeUnwritten();
  } catch (error) {
    console.error(`The activity record could not be written: ${messageOf(error)}`);
  }
}

process.on('exit', () => {
  writePending();
  releaseMarker();
});

/** With the next batch, so that the record neither slows nor fails the call. A quick call is then written once. */
export function writeSoon(call: CallRecord): void {
  unwritten.add(call);
  writing ??= setTimeout(writePending, WRITE_DELAY_MS).unref();
}

export function writeNow(call: CallRecord): void {
  unwritten.add(call);
  writePending();
}

/** For a call that must not run unless its row is stored. */
export function writeOrRefuse(call: CallRecord): void {
  unwritten.add(call);
  try {
    writeUnwritten();
  } catch (error) {
    const info = describeError(error);
    throw DeckhandError.from({
      ...info,
      message: `The call could not be recorded, so it was not run: ${info.message}`,
    });
  }
}

/** Records something that is already over. */
export function recordActivity(call: ToolCall): void {
  writeSoon({ ...call, at: new Date(Date.now() - call.durationMs).toISOString(), state: 'ended', waitedMs: 0 });
}
