import { type FSWatcher, lstatSync, readdirSync, readFileSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { ancestors, dataFolder, isInside, relativePosix } from '@/platform/files/paths';
import { giveWay } from '@/platform/processes/give-way';
import { GENERATED_FOLDERS } from '@/platform/project-files';

/** Well below the length of Linux's queue of events, which drops the rest unannounced. */
const MAX_NAMED_EVENTS = 1000;
const UNWATCHED = new Set(['.git', ...GENERATED_FOLDERS]);
/** Linux has no recursive watch; Node's stand-in for one watches every file, in node_modules too. */
const WATCHES_EACH_FOLDER = process.platform === 'linux';

/** Leaves most of the user's watches to editors. A larger tree is compared at each use instead. */
function maxFolders(): number {
  try {
    return Math.max(6000, Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) / 4);
  } catch {
    return 6000;
  }
}

function isFolder(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Tells whether anything under a root may have changed. When in doubt, it has. */
export class FolderWatch {
  sawChange = true;
  /** The path of each event, for as long as those tell the whole story. */
  private touched: string[] | undefined;
  private readonly watchers = new Map<string, FSWatcher>();
  /** Folders that have come, gone or moved, each with all that is in it. */
  private unsure = new Set<string>();
  private gaveUp = false;
  private worktrees: string[] = [];

  constructor(private readonly root: string) {
    this.unsure.add(root);
  }

  /** Other worktrees, as paths from the root, are not watched. */
  leaveOut(paths: string[]): void {
    const worktrees = paths.map((path) => join(this.root, path));
    if (worktrees.join('\0') === this.worktrees.join('\0')) return;
    this.worktrees = worktrees;
    this.gaveUp = false;
    this.doubt(this.root);
  }

  /**
   * Call it before reading the files, so that no change falls between the two.
   * Returns the files that have changed since the last call, if it can name them all.
   */
  async renew(): Promise<Set<string> | undefined> {
    if (this.gaveUp) return undefined;
    const { touched, unsure } = this;
    this.sawChange = false;
    this.touched = WATCHES_EACH_FOLDER ? [] : undefined;
    if (unsure.size === 0) return touched && new Set(touched.map((path) => relativePosix(this.root, path)));
    this.unsure = new Set();
    this.drop(unsure);
    try {
      if (WATCHES_EACH_FOLDER) await this.addEachFolder([...unsure].filter(isFolder));
      else this.add(this.root);
      if (!this.watchers.has(this.root)) this.doubt(this.root);
    } catch {
      this.close();
    }
    return undefined;
  }

  close(): void {
    this.gaveUp = this.sawChange = true;
    this.drop(new Set([this.root]));
  }

  private doubt(folder: string): void {
    this.sawChange = true;
    this.unsure.add(folder);
  }

  private drop(tops: Set<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (![...ancestors(folder)].some((above) => tops.has(above))) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  private add(folder: string): void {
    const options = { persistent: false, recursive: !WATCHES_EACH_FOLDER };
    const watcher = watch(folder, options, (event, name) => this.hear(folder, event, name));
    this.watchers.set(
      folder,
      watcher.on('error', () => this.doubt(folder)),
    );
  }

  private hear(folder: string, event: string, name: string | null): void {
    const path = join(folder, name ?? '');
    if (!name || (this.touched?.push(path) ?? 0) > MAX_NAMED_EVENTS) {
      this.touched = undefined;
      // The news of a new folder may be among what was dropped.
      if (WATCHES_EACH_FOLDER) this.doubt(this.root);
    }
    if (name?.split(/[/\\]/).some((step) => UNWATCHED.has(step))) return;
    if (!WATCHES_EACH_FOLDER && this.worktrees.some((worktree) => isInside(worktree, path))) return;
    this.sawChange = true;
    if (!WATCHES_EACH_FOLDER || event !== 'rename') return;
    // The root has no watched parent, and reports its own move under its own name.
    if (folder === this.root && name === basename(folder)) this.doubt(folder);
    else if (this.watchers.has(path) || isFolder(path)) this.doubt(path);
  }

  private async addEachFolder(tops: string[]): Promise<void> {
    const [folders, limit] = [new Set(tops), maxFolders()];
    for (const folder of folders) {
      await giveWay();
      if (this.watchers.size >= limit) throw new RangeError('Too many folders to watch.');
      if (folder === dataFolder() || this.worktrees.includes(folder)) continue;
      try {
        this.add(folder);
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          if (entry.isDirectory() && !UNWATCHED.has(entry.name)) folders.add(join(folder, entry.name));
        }
      } catch (error) {
        if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(systemCodeOf(error) ?? '')) throw error;
      }
    }
  }
}
