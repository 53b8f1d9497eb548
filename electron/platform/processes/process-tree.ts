import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessRow } from './process-table';

const GRACE_MS = 1000;
const POLL_MS = 25;
const KILL_ROUNDS = 20;

/** A command's first process. On POSIX it leads a process group, whose id is not reused while a member lives. */
export interface Leader {
  pid: number;
  /** Windows reuses ids at once, so there a process is known by these too. Taken just before and after the spawn. */
  spawnedBetween: [number, number];
  exitedAt?: number;
}

/** How to recognise every process of some commands. */
export interface Trees {
  leaders: Leader[];
  /** Text in their environment, which also finds a daemon that left both its group and its parent. */
  mark: string;
  sinceTick: number;
  /** Processes that were found to be members before, and may since have lost every tie to the rest. */
  known: number[];
}

/** Windows' clock for process starts is coarser than ours. */
const CLOCK_SLACK_MS = 20;

function belongsTo(
  { pid, spawnedBetween: [from, to], exitedAt }: Leader,
  row: ProcessRow,
  rows: ProcessRow[],
): boolean {
  if (row.startedAt === undefined) return row.group === pid;
  if (row.startedAt < from - CLOCK_SLACK_MS) return false;
  if (row.pid === pid) return row.startedAt <= to + CLOCK_SLACK_MS;
  // An orphan keeps its parent's id, which a stranger may have been given since.
  const stranger = rows.find((other) => other.pid === pid && (other.startedAt ?? 0) > to + CLOCK_SLACK_MS);
  return row.parent === pid && row.startedAt <= (exitedAt ?? stranger?.startedAt ?? Infinity);
}

export function membersOf(rows: ProcessRow[], leaders: Leader[], known: number[] = []): number[] {
  const isRoot = (row: ProcessRow): boolean =>
    row.marked || known.includes(row.pid) || leaders.some((leader) => belongsTo(leader, row, rows));
  const members = new Set(rows.filter(isRoot));
  for (const { pid, startedAt = 0 } of members) {
    for (const row of rows) if (row.parent === pid && (row.startedAt ?? 0) >= startedAt) members.add(row);
  }
  return [...members].map(({ pid }) => pid);
}

/** Returns whether there was such a process. A negative id is a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Terminates the processes, and kills those that are left after a moment. */
export async function endTrees(trees: Trees, onFound?: (members: number[]) => void): Promise<void> {
  const { leaders, mark, sinceTick } = trees;
  let members = trees.known;
  async function anyLeft(): Promise<boolean> {
    // A member stays one when its parent ends. Windows keeps the parent's id, and is too quick to reuse others.
    members = membersOf(await listProcesses(mark, sinceTick), leaders, process.platform === 'win32' ? [] : members);
    onFound?.(members);
    return members.length > 0;
  }
  try {
    if (!(await anyLeft())) return;
    for (const pid of members) sendSignal(pid, 'SIGTERM');
    for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      if (!(await anyLeft())) return;
    }
    for (let round = 0; round < KILL_ROUNDS && (await anyLeft()); round += 1) {
      for (const pid of members) sendSignal(pid, 'SIGKILL');
      await sleep(POLL_MS);
    }
  } finally {
    // Also ends what forks faster than it is listed, and does the most that can be done without a listing.
    if (process.platform !== 'win32') for (const { pid } of leaders) sendSignal(-pid, 'SIGKILL');
  }
}
