import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { readHead } from '@/platform/git/head';
import { ABSENT, contentId, type WorkingTree } from './working-tree';

export interface FileState {
  /** The id that git would give its bytes. Unknown if it was not read. */
  content?: string | undefined;
  /** Its size and times. While they stay the same, so does its content. */
  stamp?: string | undefined;
}

// Past these, a file is known by its stamp alone.
const MAX_FILES_READ = 1000;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_TOTAL_BYTES = 32 * 1024 * 1024;

/** The coarsest file systems count time in steps of this, so a second write within it leaves the stamp as it was. */
const TIME_STEP_MS = 2000;

export function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** Looks at files of one checkout, reading no more than a limit in all. */
export class FileStates {
  private filesLeft = MAX_FILES_READ;
  private bytesLeft = MAX_TOTAL_BYTES;

  constructor(private readonly tree: WorkingTree) {}

  /** Gives `earlier` back, unread, if its stamp still holds. */
  async of(path: string, earlier: FileState = {}): Promise<FileState> {
    const file = join(this.tree.root, path);
    const stats = statsOf(file);
    if (!stats) return { content: ABSENT };
    if (stats.isDirectory()) {
      // Git knows a repository within another by its commit.
      const commit = existsSync(join(file, '.git')) ? (await readHead(file)).commit : null;
      return { content: commit ? contentId(commit) : ABSENT };
    }
    const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (stamp === earlier.stamp) return earlier;
    const content = this.read(file, stats);
    return content && Date.now() - stats.mtimeMs < TIME_STEP_MS ? { content } : { content, stamp };
  }

  private read(file: string, stats: Stats): string | undefined {
    const fits = this.filesLeft > 0 && stats.size <= Math.min(MAX_FILE_BYTES, this.bytesLeft);
    if (!fits || !(stats.isFile() || stats.isSymbolicLink())) return undefined;
    this.filesLeft -= 1;
    this.bytesLeft -= stats.size;
    try {
      const bytes = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
      const hash = createHash(this.tree.commit?.length === 64 ? 'sha256' : 'sha1');
      return contentId(hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex'));
    } catch {
      return undefined;
    }
  }
}
