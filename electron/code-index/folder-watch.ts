import { existsSync, type FSWatcher, readdirSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { dataFolder, isInside, relativePosix } from '@/platform/files/paths';
import { GENERATED_FOLDERS } from '@/platform/project-files';

/** Leaves most of the system's watches to editors. A larger tree is checked at each use instead. */
const MAX_FOLDERS = 6000;
/** Well below the length of Linux's queue of events, which drops the rest unannounced. */
const MAX_NAMED_EVENTS = 1000;
const UNWATCHED = new Set(['.git', ...GENERATED_FOLDERS]);

/** Tells whether anything under a root may have changed. When in doubt, it has. */
export class FolderWatch {
  sawChange = true;
  /** The path of each event, for as long as those tell the whole story. */
  private touched: string[] | undefined;
  private watchers: FSWatcher[] = [];
  private folders = new Set<string>();
  private foldersMayDiffer = true;
  private gaveUp = false;
  private worktrees: string[] = [];

  constructor(private readonly root: string) {}

  /** Other worktrees, as paths from the root, are not watched. */
  leaveOut(paths: string[]): void {
    const worktrees = paths.map((path) => join(this.root, path));
    if (worktrees.join('\0') === this.worktrees.join('\0')) return;
    this.worktrees = worktrees;
    this.sawChange = this.foldersMayDiffer = true;
    this.gaveUp = false;
  }

  /**
   * Call it before reading the files, so that no change falls between the two.
   * Returns the files that have changed since the last call, if it can name them all.
   */
  renew(): Set<string> | undefined {
    if (this.gaveUp) return undefined;
    const { touched } = this;
    this.sawChange = false;
    this.touched = process.platform === 'linux' ? [] : undefined;
    if (!this.foldersMayDiffer) return touched && new Set(touched.map((path) => relativePosix(this.root, path)));
    this.foldersMayDiffer = false;
    const previous = this.watchers.splice(0);
    try {
      // Linux has no recursive watch; Node's stand-in for one watches every file, in node_modules too.
      if (process.platform === 'linux') this.watchEachFolder();
      else this.add(this.root, true);
    } catch {
      this.gaveUp = this.sawChange = true;
      previous.push(...this.watchers.splice(0));
    }
    for (const watcher of previous) watcher.close();
    return undefined;
  }

  private add(folder: string, recursive: boolean): void {
    const watcher = watch(folder, { persistent: false, recursive }, (event, name) => {
      if (!name || (this.touched?.push(join(folder, name)) ?? 0) > MAX_NAMED_EVENTS) this.touched = undefined;
      if (name?.split(/[/\\]/).some((step) => UNWATCHED.has(step))) return;
      if (name && recursive && this.worktrees.some((worktree) => isInside(worktree, join(folder, name)))) return;
      this.sawChange = true;
      this.foldersMayDiffer ||= event === 'rename' && !recursive && (!name || this.isOrWasFolder(join(folder, name)));
    });
    this.watchers.push(watcher.on('error', () => (this.sawChange = this.foldersMayDiffer = true)));
  }

  private isOrWasFolder(path: string): boolean {
    // The root has no watched parent, and reports its own move under its own name.
    return path === join(this.root, basename(this.root)) || this.folders.has(path) || existsSync(`${path}/`);
  }

  private watchEachFolder(): void {
    const folders = (this.folders = new Set([this.root]));
    for (const folder of folders) {
      if (folders.size > MAX_FOLDERS) throw new RangeError('Too many folders to watch.');
      if (folder === dataFolder() || this.worktrees.includes(folder)) continue;
      try {
        this.add(folder, false);
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          if (entry.isDirectory() && !UNWATCHED.has(entry.name)) folders.add(join(folder, entry.name));
        }
      } catch (error) {
        if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(systemCodeOf(error) ?? '')) throw error;
      }
    }
  }
}
