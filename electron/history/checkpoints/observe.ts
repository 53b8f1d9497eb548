import { type BigIntStats, constants, lstatSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { readWhole, withOpenFile } from '@/platform/files/open-file';
import { hashOf, type LooseObjects } from '@/platform/git/loose-objects';
import { MAX_FILE_BYTES } from './limits';
import { objectsOf, type Store } from './store';
import { NOTHING, notKept, type Version } from './version';

/** File times come from a clock that lags by up to this much. */
export const CLOCK_TICK_MS = 20;
/** Some disks keep times in steps of two seconds. */
const COARSE_TICK_MS = 2000;
const TOO_FRESH = '?';

export interface Observed extends Version {
  path: string;
  stats: BigIntStats | undefined;
  /** Equal to `stampOf` for as long as the file is untouched, unless it was too fresh for its time to show that. */
  stamp: string;
}

export const stampOf = (stats: BigIntStats | undefined): string =>
  stats ? `${stats.ino}:${stats.mode}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : '';

export const inodeIn = (stamp: string): string | undefined => stamp.split(':', 1)[0];

/** Whether a write just now could leave the file's times as they are. */
function isTooFresh({ ctimeMs, ctimeNs }: BigIntStats): boolean {
  return Math.abs(Date.now() - Number(ctimeMs)) < (ctimeNs % 1_000_000_000n ? CLOCK_TICK_MS : COARSE_TICK_MS);
}

/** Reads the files of one checkout into its store. */
export class Observer {
  private readonly realFolders = new Map([['.', true]]);
  private readonly objects: LooseObjects;

  constructor(private readonly store: Store) {
    this.objects = objectsOf(store);
  }

  private entryAt(path: string): BigIntStats | undefined {
    if (!this.isRealFolder(posix.dirname(path))) return undefined;
    try {
      return lstatSync(join(this.store.root, path), { bigint: true, throwIfNoEntry: false });
    } catch (error) {
      if (['ENOTDIR', 'ENAMETOOLONG', 'EACCES'].includes(systemCodeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  /** What lies behind a link to a folder is not part of the checkout. */
  private isRealFolder(path: string): boolean {
    const isReal = this.realFolders.get(path) ?? this.entryAt(path)?.isDirectory() === true;
    this.realFolders.set(path, isReal);
    return isReal;
  }

  /** Undefined unless a file or a link is there. */
  statsOf(path: string): BigIntStats | undefined {
    const stats = this.entryAt(path);
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  }

  /** When the nearest folder above `path` last gained or lost a name. */
  folderChangedAt(path: string): number {
    const folder = posix.dirname(path);
    const stats = this.entryAt(folder);
    return stats || folder === '.' ? Number(stats?.ctimeMs) : this.folderChangedAt(folder);
  }

  private contentOf(path: string, stats: BigIntStats): Buffer | undefined {
    const location = join(this.store.root, path);
    // It may have become a link or a pipe since.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    try {
      if (stats.isSymbolicLink()) return readlinkSync(location, 'buffer');
      return stats.size > MAX_FILE_BYTES ? undefined : withOpenFile(location, flags, readWhole);
    } catch (error) {
      if (/^E[MN]FILE$/.test(systemCodeOf(error) ?? '')) throw error;
      return undefined;
    }
  }

  /** Stores what is at `path`, unless that is the blob `known`. */
  observe(path: string, known?: string | null): Observed {
    const stats = this.statsOf(path);
    if (!stats) return { ...NOTHING, path, stats, stamp: '' };
    const stamp = stampOf(stats) + (isTooFresh(stats) ? TOO_FRESH : '');
    const bytes = this.contentOf(path, stats);
    const hash = bytes ? hashOf(bytes) : notKept(stats.size, stats.mtimeNs);
    if (bytes && hash !== known && this.objects.sizeOf(hash) === 0) this.objects.write(hash, bytes);
    return { path, stats, stamp, hash, mode: Number(stats.mode) };
  }

  /**
   * Call it as the only writer. Another process may have stored a later state since `observed` was read, or have
   * cleared away its blob, which nothing named yet.
   */
  confirm(observed: Observed, known?: string | null): Observed {
    const { path, stats, hash } = observed;
    const isStored = !hash || hash === known || this.objects.sizeOf(hash) > 0;
    return isStored && stampOf(this.statsOf(path)) === stampOf(stats) ? observed : this.observe(path, known);
  }
}
