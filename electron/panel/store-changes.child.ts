import { mkdirSync, watch } from 'node:fs';
import type { ChangeTopic } from '@shared/contract/topics';
import { enginesFolder } from '@/engine/running-engines';
import { sweepAbandonedCalls } from '@/history/calls/activity';
import { activityDatabase } from '@/history/calls/database';
import { memoryDatabase } from '@/history/handoffs/database';
import { dataPath } from '@/platform/files/paths';
import { watchable } from '@/platform/files/windows-files';
import { type Database, sql } from '@/platform/storage/sqlite';
import { approvalsDatabase } from '@/servers/host/approvals/database';
import { listPendingApprovals } from '@/servers/host/approvals/inbox';
import { jobsDatabase } from '@/servers/host/jobs/job-store';
import { jobsInFlight } from './jobs/handlers.child';
import { keepSessionsTrue } from './sessions/live.child';

const POLL_MS = 140;
/** Hooks write several times a second, and a session costs more to read than a call. */
const SESSIONS_POLL_MS = 500;
const SWEEP_MS = 1400;

/** Differs after any commit: `data_version` counts those of other processes, `total_changes` our own. */
function revisionOf(database: () => Database): unknown {
  try {
    // Two statements, because SQLite compiles a pragma anew each time it is read as a table.
    return ['PRAGMA data_version', 'SELECT total_changes()'].map((text) => sql(database(), text).pluck().get()).join();
  } catch {
    // The queries on that database report the cause.
    return 'unreadable';
  }
}

/** Gives a count that rises when a file in `folder` changes. */
function writesIn(folder: string): () => number {
  let writes = 0;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    watch(watchable(folder), () => (writes += 1)).on('error', () => {});
  } catch {
    // A screen is then still right when it opens.
  }
  return () => writes;
}

/** A process that is killed writes nothing, so its jobs, requests, calls and sessions end only when somebody looks. */
function sweepAbandoned(): void {
  for (const sweep of [jobsInFlight, listPendingApprovals, sweepAbandonedCalls, keepSessionsTrue]) {
    try {
      sweep();
    } catch {
      // As above.
    }
  }
}

/** Calls `announce` with the topic of each store that any process has written to. */
export function followStores(announce: (topic: ChangeTopic) => void): void {
  const stores: [ChangeTopic, () => unknown][] = [
    ['jobs', () => revisionOf(jobsDatabase)],
    ['memory', () => revisionOf(memoryDatabase)],
    ['activity', () => revisionOf(activityDatabase)],
    ['approvals', () => revisionOf(approvalsDatabase)],
    ['index', writesIn(dataPath('indexes'))],
    ['engines', writesIn(enginesFolder())],
  ];
  const revisions = new Map<ChangeTopic, unknown>();
  function check(topic: ChangeTopic, revision: unknown): void {
    if (revision !== revisions.get(topic)) announce(topic);
    revisions.set(topic, revision);
  }
  const poll = (): void => stores.forEach(([topic, read]) => check(topic, read()));
  sweepAbandoned();
  poll();
  setInterval(poll, POLL_MS);
  setInterval(() => check('sessions', revisions.get('activity')), SESSIONS_POLL_MS);
  setInterval(sweepAbandoned, SWEEP_MS);
}
