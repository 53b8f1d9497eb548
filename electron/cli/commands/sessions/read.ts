import { DeckhandError } from '@shared/errors';
import { pageOfSessions, sessionDetail } from '@/history/sessions/queries';
import { sweepSessions } from '@/history/sessions/sweep';
import { identify, locate } from '@/servers/memory/checkout';
import { placesOfCheckout } from '@/servers/memory/project-sessions';
import { print, printable, printJson } from '../../terminal/output';
import { sessionTable, sessionView } from './views';

const NONE =
  'No sessions are recorded yet. Connect a client with `deckhand setup`; one that is connected already may need `deckhand doctor --fix`.';

export async function list(options: {
  here?: boolean;
  search?: string;
  limit?: number;
  json?: boolean;
}): Promise<void> {
  const { here, search, json, limit = json ? 1000 : 20 } = options;
  if (!(limit > 0))
    throw new DeckhandError('invalid_arguments', '--limit must be a whole number above 0.', 'Try --limit 50.');
  await sweepSessions();
  const places = here ? placesOfCheckout(await identify(locate(process.cwd()))) : undefined;
  const { rows, total } = pageOfSessions({ places, query: search }, limit);
  if (json) return printJson({ ok: true, sessions: rows, total });
  print(rows.length > 0 ? printable(sessionTable(rows)) : search ? 'No session has all of those words.' : NONE);
  if (total > rows.length) print(`${total - rows.length} older ones are left out. Raise --limit to see them.`);
}

export async function show(id: string, { json }: { json?: boolean }): Promise<void> {
  await sweepSessions();
  const session = sessionDetail(id);
  if (json) printJson({ ok: true, session });
  else print(printable(sessionView(session)));
}
