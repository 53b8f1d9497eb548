import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ProjectConfig, readProjectConfig } from '@/platform/config/project-config';
import { currentSurvey } from '@/platform/project-files';
import type { Database } from '@/platform/storage/sqlite';
import { FolderWatch } from './folder-watch';
import { openIndex } from './index-store';
import { type IndexingCounts, reindexForReading } from './reindex';

/** Network drives and ignore files outside the project send no events, so a watch is trusted only this long. */
const TRUST_MS = 30_000;
/** macOS reports changes too late for a call that follows an edit. */
const WATCH_IS_LATE = process.platform === 'darwin';

export interface Update extends IndexingCounts {
  /** The config that the index follows. */
  config: ProjectConfig;
}

/** Keeps one checkout's index in step with its files, for any number of callers. */
class Follower {
  /** The update that is under way, and whether it still waits for another process to finish indexing. */
  running: { since: number; isWaiting: boolean } | undefined;
  private readonly watch: FolderWatch;
  /** When all files were last compared. */
  private checkedAt = 0;
  /** Git's part in which files count. No event tells of a change to it. */
  private selection: string | undefined;
  private latest: { output: string | undefined; hasBegun: boolean; done: Promise<Update> } | undefined;
  /** What the last update left. Another index in its place may be empty, or half built. */
  private left: { index: Database; output: string | undefined } | undefined;

  constructor(private readonly root: string) {
    this.watch = new FolderWatch(root);
  }

  /** Costs nothing if no file has changed. `distrust` compares the files whatever the watcher says. */
  async ensureFresh(output: string | undefined, distrust: boolean): Promise<Update> {
    const { worktrees, hidden } = await currentSurvey(this.root);
    const selection = [...worktrees, '', ...hidden].join('\0');
    this.watch.leaveOut(worktrees);
    // The events of an edit made just before this call may still wait for the loop's next poll.
    await nextTurn();
    await nextTurn();
    const isReplaced = this.left !== undefined && this.left.index !== openIndex(this.root);
    if (distrust || WATCH_IS_LATE || isReplaced || selection !== this.selection) this.checkedAt = 0;
    this.selection = selection;

    const { latest } = this;
    // An update that has yet to look at the files serves everyone who came before it does.
    const serves = latest && (!latest.hasBegun || (this.trustsWatch() && !this.watch.sawChange));
    if (serves && latest.output === output) return latest.done;
    const begin = (): Promise<Update> => {
      next.hasBegun = true;
      return this.update(output);
    };
    const next = { output, hasBegun: false, done: Promise.allSettled([latest?.done]).then(begin) };
    this.latest = next;
    return next.done;
  }

  private trustsWatch(): boolean {
    return Date.now() - this.checkedAt <= TRUST_MS;
  }

  /** Looks only at the files that the watch names, if that is enough. */
  private async update(output: string | undefined): Promise<Update> {
    const { root, left } = this;
    const running = (this.running = { since: Date.now(), isWaiting: false as boolean });
    this.left = undefined;
    try {
      const touched = await this.watch.renew();
      const isEnough = this.trustsWatch() && left && left.output === output && touched;
      const since = isEnough ? { index: left.index, touched } : undefined;
      if (!since) this.checkedAt = Date.now();
      running.isWaiting = true;
      const counts = await reindexForReading(root, { output, since, onStart: () => (running.isWaiting = false) });
      this.left = { index: openIndex(root), output };
      return { ...counts, config: readProjectConfig(root, output) };
    } catch (error) {
      this.checkedAt = 0;
      throw error;
    } finally {
      this.running = undefined;
    }
  }
}

const followers = new Map<string, Follower>();

export function followerOf(root: string): Follower {
  const follower = followers.get(root) ?? new Follower(root);
  followers.set(root, follower);
  return follower;
}
