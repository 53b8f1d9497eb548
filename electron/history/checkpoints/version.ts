import { constants } from 'node:fs';

/** What is at a path: a blob's id, and the whole mode with the file's type. Both are null if nothing is. */
export interface Version {
  hash: string | null;
  mode: number | null;
}

export const NOTHING: Version = { hash: null, mode: null };

const NOT_KEPT = '!';

/** In the place of a blob's id, for a file that is too large or cannot be read. It differs after each write. */
export const notKept = (size: bigint, writtenAt: bigint): string => `${NOT_KEPT}${size}:${writtenAt}`;

export const isNotKept = ({ hash }: Version): boolean => hash?.startsWith(NOT_KEPT) === true;

export const isLink = ({ mode }: Version): boolean => ((mode ?? 0) & constants.S_IFMT) === constants.S_IFLNK;

export const isSameVersion = (a: Version, b: Version): boolean => a.hash === b.hash && a.mode === b.mode;
