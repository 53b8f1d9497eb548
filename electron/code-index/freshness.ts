import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ProjectConfig, readProjectConfig } from '@/platform/config/project-config';
import { within } from '@/platform/processes/deadline';
import { currentSurvey } from '@/platform/project-files';
import type { Database } from '@/platform/storage/sqlite';
import { FolderWatch } from './folder-watch';
import { openIndex } from './index-store';
import { reindexForReading } from './reindex';

/** Network drives and ignore files outside the project send no events, so a watch is trusted only this long. */
const TRUST_MS = 30_000;
const WAIT_FOR_OTHERS_MS = 1000;
/** macOS reports changes too late for a call that follows an edit. */
const WATCH_IS_LATE = process.platform === 'darwin';

interface State {
  watch: FolderWatch;
  checkedAt: number;
  /** Git's part in which files count. No event tells of a change to it. */
  selection?: string;
  /** Whether one of our own updates is at work, as opposed to waiting for its turn. */
  isIndexing?: boolean;
  /** How many of our own updates are at work or waiting. */
  pending: number;
  update?: Promise<ProjectConfig>;
  /** The one that the last update left. Another in its place may be empty, or half built. */
  index?: Database | undefined;
}

const states = new Map<string, State>();

/** With `trustsWatch`, it looks only at the files that the watch names, if that is enough. */
async function update(root: string, state: State, trustsWatch: boolean): Promise<ProjectConfig> {
  const { index } = state;
  const touched = state.watch.renew();
  const since = trustsWatch && state.pending === 0 && index && touched ? { index, touched } : undefined;
  if (!since) state.checkedAt = Date.now();
  state.index = undefined;
  state.pending += 1;
  try {
    await reindexForReading(root, () => (state.isIndexing = true), since);
    state.index = openIndex(root);
    return readProjectConfig(root);
  } catch (error) {
    state.checkedAt = 0;
    throw error;
  } finally {
    state.isIndexing = false;
    state.pending -= 1;
  }
}

/**
 * Brings the index up to date, at no cost if nothing has changed, and returns the config that it follows.
 * `distrust` checks the files whatever the watcher says.
 */
export async function ensureFresh(root: string, { distrust = false } = {}): Promise<ProjectConfig> {
  const state = states.get(root) ?? { watch: new FolderWatch(root), checkedAt: 0, pending: 0 };
  states.set(root, state);
  const { worktrees, hidden } = await currentSurvey(root);
  const selection = [...worktrees, '', ...hidden].join('\0');
  if (selection !== state.selection) state.checkedAt = 0;
  state.selection = selection;
  state.watch.leaveOut(worktrees);
  // The events of an edit made just before this call may still wait for the loop's next poll.
  await nextTurn();
  await nextTurn();
  const isReplaced = state.index !== undefined && state.index !== openIndex(root);
  const trustsWatch = !(distrust || WATCH_IS_LATE || Date.now() - state.checkedAt > TRUST_MS || isReplaced);
  return (state.update = (trustsWatch && !state.watch.sawChange && state.update) || update(root, state, trustsWatch));
}

/** As `ensureFresh`, but soon gives up, with undefined, while somebody else indexes the project. */
export async function freshUnlessBusy(
  root: string,
  options: { distrust: boolean },
): Promise<ProjectConfig | undefined> {
  const fresh = ensureFresh(root, options);
  return (await within(WAIT_FOR_OTHERS_MS, fresh)) ?? (states.get(root)?.isIndexing ? fresh : undefined);
}
