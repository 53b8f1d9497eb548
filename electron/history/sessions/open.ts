import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { realLocation } from '@/platform/files/confine';
import { dataPath, isInside } from '@/platform/files/paths';
import { repositoryAt } from '@/platform/git/repository';
import { stampAt } from '@/platform/git/tracked';
import { otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { statement } from '../calls/database';
import { isPaused } from '../handoffs/pause';
import type { SessionPlace } from './place';
import { now, selectSessions, type SessionRow, updateSession } from './rows';

export interface Speaker {
  client: string;
  conversation: string;
  hasHooks: boolean;
}

/** A conversation has one session for each checkout that it works in. The most recently active comes first. */
export const sessionsOf = (conversation: string): SessionRow[] =>
  selectSessions('WHERE conversation = ? ORDER BY active_at DESC', conversation);

export const holds = ({ root }: SessionRow, location: string): boolean =>
  isInside(root, location) && !otherWorktreeHolding(root, location);

const settingsStamp = (): string => stampAt(dataPath('settings.json'));

/** Checking the settings takes as long as the rest of a hook, so a session remembers what they said. */
const placeOf = async (folder: string): Promise<SessionPlace | undefined> => (await import('./place')).placeOf(folder);

/** False if the user has paused its project, or switched the record off there. */
export async function isStillRecorded(session: SessionRow, folder = session.root): Promise<boolean> {
  const settings_stamp = settingsStamp();
  if (session.settings_stamp !== settings_stamp) {
    const place = await placeOf(folder);
    if (!place?.isRecorded) return false;
    updateSession(session, { settings_stamp, scope: place.root === session.root ? place.scope : session.scope });
  }
  return !isPaused(session.root, session.repository);
}

function insertSession(speaker: Speaker, { root, scope }: SessionPlace, stamp: string): SessionRow | undefined {
  const repository = repositoryAt(root)?.stamp ?? null;
  if (isPaused(root, repository)) return undefined;
  const { client, conversation, hasHooks } = speaker;
  // It starts with a letter, so that no command line or JSON reader takes it for a number.
  const id = `s${randomBytes(4).toString('hex').slice(1)}`;
  statement(
    `INSERT OR IGNORE INTO sessions (id, client, conversation, root, repository, has_hooks, state, started_at, active_at,
       settings_stamp, scope) VALUES (?, ?, ?, ?, ?, ?, 'waiting', ?, ?, ?, ?)`,
  ).run(id, client, conversation, root, repository, Number(hasHooks), now(), now(), stamp, scope);
  return selectSessions('WHERE conversation = ? AND root = ?', conversation, root)[0];
}

/**
 * The conversation's session for `path`, a folder. Undefined if nothing is recorded there.
 * With `onlyIfKept`, a new one is begun only where checkpoints are taken.
 */
export async function openSession(
  speaker: Speaker,
  path: string,
  { onlyIfKept = false } = {},
): Promise<SessionRow | undefined> {
  const folder = realLocation(resolve(path));
  const known = sessionsOf(speaker.conversation);
  const holder = known.filter((each) => holds(each, folder)).toSorted((a, b) => b.root.length - a.root.length)[0];
  if (holder) return (await isStillRecorded(holder, folder)) ? holder : undefined;

  const [stamp, place] = [settingsStamp(), await placeOf(folder)];
  if (place?.isRecorded === false || (onlyIfKept && !place?.scope)) return undefined;
  const [latest] = known;
  if (latest && !place?.isProject) return (await isStillRecorded(latest)) ? latest : undefined;
  return place && insertSession(speaker, place, stamp);
}
