import { rootId } from '@/platform/project-files/project-roots';
import { withLock } from '@/platform/storage/process-lock';

/** Held by anything that changes files of this workspace, for as long as it needs. */
export function withWorkspaceLock<Result>(root: string, work: () => Promise<Result>, signal?: AbortSignal) {
  return withLock(`edits-${rootId(root)}`, work, signal);
}

/** Workspaces can lie inside one another, so the brief check-and-write takes a lock that is common to all. */
export const withWriteLock = <Result>(work: () => Promise<Result>, signal?: AbortSignal) =>
  withLock('edits', work, signal);
