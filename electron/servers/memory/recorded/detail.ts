import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import type { SessionSummary, SessionTurn } from '@shared/sessions';
import { sessionDetail } from '@/history/sessions/queries';
import { bothEnds } from '@/platform/text/excerpt';

const MAX_PAGE_LENGTH = 30_000;
const TEXT_LENGTH = 6000;
const LISTED = 40;

/** Leaves out what would only cost the model tokens. */
const withoutEmpty = (fields: object): object =>
  Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== null && value !== false && value?.length !== 0),
  );

export const presentSummary = ({ id, ...summary }: SessionSummary): object =>
  withoutEmpty({ session_id: id, ...summary });

function presentTurn({ request, last_words, calls, files, ...turn }: SessionTurn): object {
  return withoutEmpty({
    ...turn,
    request: request && bothEnds(request, TEXT_LENGTH),
    calls: calls.slice(-LISTED).map(({ tool, command, gist, outcome, exit_code, output }) =>
      withoutEmpty({
        tool,
        input: bothEnds(command ?? gist, 300),
        outcome,
        exit_code,
        output: output?.slice(-300) ?? null,
      }),
    ),
    call_count: calls.length > LISTED && calls.length,
    files: files.slice(0, LISTED).map((file) => withoutEmpty({ ...file, path: maskSecrets(file.path).text })),
    file_count: files.length > LISTED && files.length,
    last_words: last_words && bothEnds(last_words, TEXT_LENGTH),
  });
}

/** The latest turns that fit an answer, oldest first. `cursor` leads to those before them. */
export function presentSession(id: string, cursor: string | undefined): object {
  if (cursor && !/^\d+$/.test(cursor)) {
    throw new DeckhandError('invalid_cursor', 'That is not a cursor.', 'Pass next_cursor of the page before, or none.');
  }
  const { turns, rewinds: _, ...summary } = sessionDetail(id);
  const earlier = turns.filter(({ number }) => !cursor || number < Number(cursor));
  const page: object[] = [];
  for (let length = 0, turn; length < MAX_PAGE_LENGTH && (turn = earlier.pop());) {
    page.unshift(presentTurn(turn));
    length += JSON.stringify(page[0]).length;
  }
  return {
    session: { ...presentSummary(summary), turns: page },
    ...(earlier.length > 0 && { next_cursor: String(earlier.length + 1) }),
  };
}
