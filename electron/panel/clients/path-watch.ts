import { existsSync, type FSWatcher, realpathSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { ancestors } from '@/platform/files/paths';
import { watchable } from '@/platform/files/windows-files';

/**
 * Reports changes to a set of paths that need not exist. It watches folders, since editors replace a file rather than
 * write to it. Call `follow` again after each change, because a folder on the way may have come or gone.
 */
export class PathWatch {
  private watchers: FSWatcher[] = [];

  constructor(private readonly onChange: () => void) {}

  follow(paths: string[]): void {
    const namesByFolder = new Map<string, Set<string>>();
    // A config kept in a dotfiles repository changes where its link points.
    for (const path of paths.flatMap((each) => (existsSync(each) ? [each, realpathSync(each)] : each))) {
      const next = [...ancestors(path)].find((step) => existsSync(dirname(step))) ?? path;
      const names = namesByFolder.get(dirname(next)) ?? new Set([basename(dirname(next))]);
      namesByFolder.set(dirname(next), names.add(basename(next)));
    }
    const earlier = this.watchers;
    this.watchers = [...namesByFolder].flatMap(([folder, names]) => {
      try {
        const listener = (_event: string, name: string | null): unknown =>
          (!name || names.has(name)) && this.onChange();
        return watch(watchable(folder), { persistent: false }, listener).on('error', () => {});
      } catch {
        // The page asks again whenever it gets the focus, so this only makes it less prompt.
        return [];
      }
    });
    for (const watcher of earlier) watcher.close();
  }
}
