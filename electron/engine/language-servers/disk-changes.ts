import { setImmediate as nextTurn } from 'node:timers/promises';
import { FolderWatch } from '@/code-index/folder-watch';
import { stampOf } from '@/code-index/walk';
import { giveWay } from '@/platform/processes/give-way';
import { currentSurvey, GENERATED_FOLDERS, listProject } from '@/platform/project-files';

/** Network drives send no events, so a watch is trusted only this long. */
const TRUST_MS = 30_000;
/** macOS reports changes too late for a call that follows an edit. */
const WATCH_IS_LATE = process.platform === 'darwin';

export const SKIP_GENERATED = GENERATED_FOLDERS.map((folder) => `--glob=!${folder}`);

export interface DiskChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

/** What has happened to a checkout's files since the last look, whoever did it. */
export class DiskChanges {
  private readonly watch: FolderWatch;
  private readonly stamps = new Map<string, string>();
  private comparedAt: number | undefined;

  constructor(private readonly root: string) {
    this.watch = new FolderWatch(root);
  }

  close(): void {
    this.watch.close();
  }

  /** The first look finds none. */
  async take(): Promise<DiskChange[]> {
    const { root, watch, stamps, comparedAt } = this;
    watch.leaveOut((await currentSurvey(root)).worktrees);
    // The events of an edit made just before this call may still wait for the loop's next poll.
    await nextTurn();
    await nextTurn();
    const isTrusted = !WATCH_IS_LATE && Date.now() - (comparedAt ?? 0) < TRUST_MS;
    if (isTrusted && !watch.sawChange) return [];
    let paths = await watch.renew();
    if (!paths || !isTrusted) {
      const listed = await listProject(root, { args: ['--files', ...SKIP_GENERATED] });
      paths = new Set([...(paths ?? []), ...listed.paths, ...stamps.keys()]);
      this.comparedAt = Date.now();
    }
    const changes: DiskChange[] = [];
    for (const path of paths) {
      await giveWay();
      const [old, now] = [stamps.get(path), stampOf(root, path)?.stamp];
      if (old === now) continue;
      if (now) stamps.set(path, now);
      else stamps.delete(path);
      changes.push({ path, kind: !now ? 'deleted' : old ? 'changed' : 'created' });
    }
    return comparedAt === undefined ? [] : changes;
  }
}
