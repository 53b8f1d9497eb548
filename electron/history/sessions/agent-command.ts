import { ancestorPrograms } from '@/platform/processes/lineage';
import { statement } from '../calls/database';

/** Whether a client above this process is running a command of Deckhand's with `word` in it for its agent. */
export function isRunByRecordedAgent(word: string): boolean {
  const clients = statement<string | null>(
    `SELECT process FROM sessions JOIN turns ON session_id = sessions.id JOIN calls ON turn_id = turns.id
     WHERE sessions.state IN ('working', 'waiting') AND ended_at IS NULL AND calls.state = 'running'
       AND arguments ->> 'command' LIKE '%deckhand%' || ? || '%'`,
  )
    .pluck()
    .all(word);
  return clients.some((client) => client === null || ancestorPrograms().includes(client));
}
