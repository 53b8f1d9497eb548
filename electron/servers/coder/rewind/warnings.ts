import { plural } from '@shared/plural';
import { selectSessions, type SessionRow, type TurnRow } from '@/history/sessions/rows';
import { readHead } from '@/platform/git/head';
import { queryGit } from '@/platform/git/read-only-git';

async function headWarning({ root }: SessionRow, turns: TurnRow[]): Promise<string | undefined> {
  const { branch, commit } = await readHead(root);
  const switched = turns.find(({ git_branch }) => git_branch !== branch);
  const stays = 'A rewind changes files only: HEAD and the index stay as they are.';
  if (switched) {
    const [then, now] = [switched.git_branch, branch].map((name) => name ?? 'a detached HEAD');
    return `The branch has been switched from ${then} to ${now} since turn ${switched.number} began. ${stays}`;
  }
  const moved = turns.find(({ git_commit }) => git_commit !== commit);
  if (!moved) return undefined;
  const range = moved.git_commit ? `${moved.git_commit}..HEAD` : 'HEAD';
  const count = Number(await queryGit(root, ['rev-list', '--count', range, '--']));
  const what =
    count > 0 ? `${plural(count, 'commit has', 'commits have')} been made` : 'HEAD has moved to another commit';
  return `${what} since turn ${moved.number} began. ${stays}`;
}

/** What a person should know before `turns` are taken back. */
export async function warningsFor(session: SessionRow, turns: TurnRow[]): Promise<string[]> {
  const working = selectSessions("WHERE root = ? AND state = 'working'", session.root).map(({ id, client }) =>
    id === session.id
      ? 'This session is still working, and will not know that its files have changed.'
      : `Session ${id} (${client}) is working in the same folder.`,
  );
  const head = session.repository && turns.length > 0 ? await headWarning(session, turns) : undefined;
  return [...new Set([...turns.flatMap(({ gap }) => gap ?? []), ...(head ? [head] : []), ...working])];
}
