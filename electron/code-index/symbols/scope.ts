import { composed } from '@/platform/files/spelling';

/** The part of a project that a query keeps to. */
export interface Scope {
  /** A path from the root with a slash at its end, or empty. */
  prefix: string;
  /** Folders to leave out wherever they are, each between slashes. */
  excluded: string[];
}

export const isInScope = ({ prefix, excluded }: Scope, path: string): boolean =>
  `${path}/`.startsWith(prefix) && !excluded.some((folder) => composed(`/${path}`).includes(folder));
