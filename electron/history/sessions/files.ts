import { isAbsolute } from 'node:path';
import { groupBy } from '@shared/groups';
import type { SessionFile } from '@shared/sessions';
import { byPath } from '@/platform/text/strings';
import { statement } from '../calls/database';
import { type Run, runsOf } from '../checkpoints/session-changes';
import type { TracedChange } from './rewinds';
import type { SessionRow } from './rows';

export interface ChangedFile extends SessionFile {
  runs: Run[];
}

/** What `changes` come to for each file. Those in doubt count only for a file that has no others. */
export function changedFiles(changes: TracedChange[]): ChangedFile[] {
  const files = [...groupBy(changes, ({ path }) => path)].flatMap(([path, all]): ChangedFile[] => {
    const sure = all.filter(({ doubt }) => !doubt);
    const counted = sure.length > 0 ? sure : all;
    const runs = runsOf(counted);
    if (runs.length === 0) return [];
    const change = !runs.at(-1)?.after.hash ? 'deleted' : runs[0]?.before.hash ? 'modified' : 'created';
    return [
      { path, change, doubt: counted[0]?.doubt ?? null, rewound: counted.every(({ isRewound }) => isRewound), runs },
    ];
  });
  return files.sort(byPath);
}

export const withoutRuns = ({ path, change, doubt, rewound }: ChangedFile): SessionFile => ({
  path,
  change,
  doubt,
  rewound,
});

/** Where no checkpoints are taken, the files that edit tools named are all that is known. */
export function namedFiles(session: SessionRow, only: { turn?: number; since?: string } = {}): SessionFile[] {
  if (session.scope) return [];
  const paths = statement<string>(
    `SELECT DISTINCT value FROM turns JOIN calls ON turn_id = turns.id, json_each(arguments, '$.paths')
     WHERE session_id = ? AND number = coalesce(?, number) AND at > ? AND source = 'client' AND error_code IS NULL
     ORDER BY value`,
  )
    .pluck()
    .all(session.id, only.turn, only.since ?? '');
  return paths
    .filter((path) => !isAbsolute(path))
    .map((path) => ({ path, change: 'modified', doubt: null, rewound: false }));
}
