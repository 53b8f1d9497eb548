/** `waiting` is for the user: for the next request, or for an answer in the middle of a turn. */
export const SESSION_STATES = ['working', 'waiting', 'ended', 'interrupted'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

export const STATE_LABELS: Record<SessionState, string> = {
  working: 'working',
  waiting: 'waiting for you',
  ended: 'ended',
  interrupted: 'interrupted',
};

export interface PlanStep {
  text: string;
  status: 'pending' | 'in_progress' | 'done';
}

/** One conversation with an agent, in one checkout. All its texts are masked. */
export interface SessionSummary {
  id: string;
  /** A client's id. For a client without hooks, the name that it gave. */
  client: string;
  title: string;
  state: SessionState;
  /** Why it was interrupted, or what it is asking the user in the middle of a turn. */
  reason: string | null;
  root: string;
  branch: string | null;
  started_at: string;
  active_at: string;
  turn_count: number;
  /** The files that it changed. */
  file_count: number;
}

/** A command or an edit by the client's own tools, or a call of one of Deckhand's. */
export interface SessionCall {
  /** Its row in the activity record. */
  id: number;
  at: string;
  source: 'client' | 'deckhand';
  tool: string;
  command: string | null;
  /** The arguments in one line. */
  gist: string;
  /** `unknown` is for a client that does not say how a command ended. */
  outcome: 'running' | 'waiting' | 'succeeded' | 'failed' | 'interrupted' | 'unknown';
  exit_code: number | null;
  duration_ms: number | null;
  /** The end of what a failed command printed. */
  output: string | null;
}

export interface SessionFile {
  path: string;
  change: 'created' | 'modified' | 'deleted';
  /** Why the change may not be this session's. Null if it is. */
  doubt: string | null;
  rewound: boolean;
}

export interface SessionTurn {
  /** From 1. */
  number: number;
  /** Null if the client did not tell it. */
  request: string | null;
  started_at: string;
  ended_at: string | null;
  last_words: string | null;
  plan: PlanStep[];
  /** What cut the turn short, such as a usage limit. */
  failure: string | null;
  calls: SessionCall[];
  files: SessionFile[];
  /** Why `files` may lack something, and a rewind with it. */
  gap: string | null;
}

export interface PastRewind {
  id: number;
  at: string;
  from_turn: number;
  file_count: number;
  /** Its entry in the journal, which alone knows whether it has been undone. */
  change_id: number;
  undone: boolean;
}

export interface SessionDetail extends SessionSummary {
  turns: SessionTurn[];
  /** Newest first. */
  rewinds: PastRewind[];
}

export interface FileDiff extends SessionFile {
  /** In the unified format, with secrets masked. Empty if a limit was reached. */
  diff: string;
}

export interface SessionDiff {
  files: FileDiff[];
  /** Says what is missing, if anything is. */
  notes: string[];
}

export interface RewindRequest {
  session: string;
  /** Takes back this turn and all later ones. The first by default. */
  turn?: number | undefined;
  /** Only these files or folders, from the session's root. */
  files?: string[] | undefined;
  /** Also takes back changes that may not be the session's. */
  doubtful?: boolean | undefined;
  /** Puts a file in conflict back as it was, though later work is lost with that. */
  overwrite?: boolean | undefined;
  /** Undoes the session's latest rewind instead. */
  undo?: boolean | undefined;
}

export interface RewindFile {
  path: string;
  /** The first three change the file. `merge` keeps later work in it. The others leave it as it is. */
  action: 'restore' | 'delete' | 'merge' | 'conflict' | 'doubtful' | 'not_kept';
  /** Why it is left, or what the user should know. */
  note: string | null;
  /** From the file as it is to what it will be, masked. Empty if it is left, or if a limit was reached. */
  diff: string;
}

export interface RewindPreview {
  session: string;
  root: string;
  files: RewindFile[];
  warnings: string[];
  /** Names exactly these changes. Passed back, it keeps a rewind from doing anything that was not shown. */
  fingerprint: string;
}

export const changesFile = ({ action }: RewindFile): boolean => ['restore', 'delete', 'merge'].includes(action);
