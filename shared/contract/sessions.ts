import * as z from 'zod';
import {
  type PastRewind,
  type RewindPreview,
  SESSION_STATES,
  type SessionDiff,
  type SessionFile,
  type SessionSummary,
  type SessionTurn,
} from '../sessions';
import { channel, noInput, pageInput, type RowPage } from './channel';

export interface ListedSession extends SessionSummary {
  clientName: string;
}

/** As little as the tray needs, so it stays the same while an agent works. */
export interface LiveSession extends Pick<ListedSession, 'id' | 'clientName' | 'root' | 'state'> {
  /** Whether it waits for an answer in the middle of a turn. */
  isAsking: boolean;
  isStoppedByUser: boolean;
}

/** Differs whenever the content does, so that the page asks for that again only then. */
interface Versioned {
  version: string;
}

export interface TurnOutline extends Versioned, Pick<SessionTurn, 'number' | 'started_at'> {
  /** The start of the request. */
  headline: string | null;
  /** Without those in doubt. */
  fileCount: number;
  doubtCount: number;
  isRewound: boolean;
  isCutShort: boolean;
  hasGap: boolean;
}

export interface SessionView extends ListedSession {
  /** Newest first. */
  turns: TurnOutline[];
  /** The values of `upTo` that give the turns after and before these. */
  newer: number | undefined;
  older: number | undefined;
  /** How many turns have a word of the query. With none, it narrows nothing. */
  matchCount: number;
  rewinds: PastRewind[];
  hasCheckpoints: boolean;
  /** That of `sessions.files`. */
  filesVersion: string;
}

export type ListedFile = SessionFile & Versioned;

export interface TurnView extends SessionTurn {
  files: ListedFile[];
}

export interface Continuation {
  account: string;
  /** One with a `command` starts in a terminal. */
  clients: { id: string; name: string; command: string | undefined }[];
}

const id = z.string().min(1).max(200);
const turn = z.int().min(1);
const path = z.string().min(1).max(4096);
const query = z.string().max(500).optional();
const idInput = z.strictObject({ id });
const rewindInput = z.strictObject({
  session: id,
  turn: turn.optional(),
  doubtful: z.boolean().optional(),
  overwrite: z.boolean().optional(),
  undo: z.boolean().optional(),
});

/** Answered by the store child. */
export const sessionChannels = {
  /** Those at work, in an order that their work does not change, and then the latest. */
  'sessions.page': channel<RowPage<ListedSession>>()(
    pageInput.extend({ root: path.optional(), client: id.optional(), state: z.enum(SESSION_STATES).optional(), query }),
  ),
  'sessions.clients': channel<{ id: string; name: string }[]>()(noInput),
  /** Those that work or wait, and those interrupted lately. Only hooks tell that, so other clients are left out. */
  'sessions.live': channel<LiveSession[]>()(noInput),
  'sessions.get': channel<SessionView>()(idInput.extend({ upTo: turn.optional(), query })),
  'sessions.turn': channel<TurnView>()(idInput.extend({ turn })),
  'sessions.turnOfCall': channel<number | undefined>()(idInput.extend({ call: z.int() })),
  'sessions.files': channel<{ files: ListedFile[]; gaps: string[] }>()(idInput),
  'sessions.diff': channel<SessionDiff>()(idInput.extend({ turn: turn.optional(), path })),
  /** With many files it has no diffs. Ask for each with `path`. */
  'sessions.previewRewind': channel<RewindPreview>()(rewindInput.extend({ path: path.optional() })),
  /** Does what the preview showed, but to no file in `except`. Returns how many files it changed. */
  'sessions.rewind': channel<number>()(rewindInput.extend({ fingerprint: z.string().max(64), except: z.array(path) })),
  'sessions.continue': channel<Continuation>()(idInput),
  /** Answers with warnings. */
  'sessions.erase': channel<string[]>()(idInput),
};
