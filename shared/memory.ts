import { plural } from './plural';

export interface Project {
  id: number;
  /** `git:host/path` of its remote, or `path:folder` while it has none. */
  key: string;
  name: string;
  /** Where it was last seen. */
  root: string;
  paused: boolean;
}

export interface ProjectSummary extends Project {
  handoffs: number;
  last_saved_at: string | null;
}

export interface Handoff {
  id: number;
  project_id: number;
  agent: string;
  created_at: string;
  stack: string;
  summary: string;
  next_actions: string;
  /** How many secrets were masked. */
  redactions: number;
  git_branch: string | null;
  git_commit: string | null;
  /** The first of the `changed_count` files that differed from `git_commit`. */
  changed_files: string[];
  changed_count: number;
  /** The handoff its writer started from: 0 for an empty memory, null if unknown. */
  based_on: number | null;
}

/** Where the code stands now, seen from a handoff's commit. */
export interface Drift {
  state: 'ahead' | 'behind' | 'elsewhere' | 'missing';
  /** Commits that only the code has, and that only the handoff had. */
  ahead: number;
  behind: number;
}

/** `reverted`: it had uncommitted changes, and is back as it was committed. */
export type FileChange = 'modified' | 'added' | 'deleted' | 'reverted';

/** The files whose content differs from what it was when a handoff was saved, committed since or not. */
export interface ChangedSince {
  count: number;
  /** The first of them. */
  files: { path: string; change: FileChange }[];
  /** Set when some files could not be compared by content. */
  partial?: true;
}

export interface TimelineFilter {
  projectId?: number | undefined;
  agent?: string | undefined;
  branch?: string | undefined;
  /** Words that must all occur. */
  query?: string | undefined;
}

export interface TimelineEntry extends Handoff {
  /** Handoffs that were saved meanwhile and that its writer had not read, newest first. */
  missed: number[];
}

/** A handoff as one line of a list. */
export interface TimelineRow extends Pick<TimelineEntry, 'id' | 'agent' | 'created_at' | 'git_branch' | 'missed'> {
  project: string;
  excerpt: string;
  /** Whether it is the newest of its branch, and so the one that agents there get. */
  isLatest: boolean;
}

export interface TimelinePage {
  handoffs: TimelineEntry[];
  /** Pass it as `cursor` for the next page; absent on the last. */
  next_cursor?: string;
}

/** What someone who starts work on a checkout should know. */
export interface Briefing {
  /** The newest on the current branch, else the newest of all. */
  handoff: Handoff;
  drift: Drift | undefined;
  changed_since?: ChangedSince | undefined;
  /** The newest of the handoffs that its writer had not read. */
  missed: Handoff[];
  /** The newest of each other branch that has a newer one. */
  elsewhere: Handoff[];
  /** The above in words. They hold no stored text. */
  notes: string[];
  /** The number to pass with the next save. */
  based_on: number;
}

export interface SaveResult {
  id: number;
  redactions: number;
  warnings: string[];
  missed: number[];
}

export interface Tally {
  name: string;
  count: number;
}

export interface MemoryStats {
  handoffs: number;
  redactions: number;
  agents: Tally[];
  branches: Tally[];
  /** Every local day from a Monday twelve weeks back to today. */
  days: { date: string; count: number }[];
}

export const TEXT_FIELDS = ['stack', 'summary', 'next_actions'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

export const FIELD_TITLES: Record<TextField, string> = {
  stack: 'Stack',
  summary: 'Current state',
  next_actions: 'Next actions',
};

export type HandoffDiff = Record<TextField, { change: 'same' | 'added' | 'removed'; text: string }[]>;

export interface ImportResult {
  imported: number;
  /** Left out, as they are here already. */
  duplicates: number;
  /** Left out, as they were erased here. */
  erased: number;
  redactions: number;
  projects: string[];
  /** Records that were left out; `at` is a line of an export, or an entry of a database. */
  problems: { at: string; message: string }[];
}

export function describeDrift({ state, ahead, behind }: Drift): string {
  return {
    ahead: `The code is ${plural(ahead, 'commit')} ahead of this handoff.`,
    behind: `The code is ${plural(behind, 'commit')} behind this handoff, so some of its work is not checked out.`,
    elsewhere: `The code is on another line of history: it has ${plural(ahead, 'commit')} that this handoff did not, and lacks ${behind}.`,
    missing: "This handoff's commit is not in this clone; it may not have been pushed or fetched.",
  }[state];
}

export function describeChangedSince({ count, partial }: ChangedSince): string {
  const found = count > 0 ? `${plural(count, 'file')} changed since this handoff.` : 'No file seems to have changed.';
  return partial ? `${found} Some could not be compared by content, so that may not be exact.` : found;
}

const NAMED_IDS = 5;

export function listIds(ids: number[]): string {
  const named = ids.slice(0, NAMED_IDS).map((id) => `#${id}`);
  return named.join(', ') + (ids.length > NAMED_IDS ? ' and earlier ones' : '');
}
