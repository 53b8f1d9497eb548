import type { Traits } from '@/platform/files/traits';

export interface ChangeOrigin {
  root: string;
  client: string;
  /** The connection that made it. */
  caller?: string;
  tool: string;
  summary?: string | null;
  /** The change that this one takes back. */
  undoes?: number | null;
}

/** What is at a path. `bytes` is a file's content or a link's target. A new entry with no `mode` follows the umask. */
export interface Entry {
  kind: 'file' | 'link' | 'folder';
  bytes: Buffer;
  mode?: number;
  /** Come back with a file or folder that is made anew from this entry. */
  traits?: Traits;
}

/** Paths are relative to the root, with no link on the way. A missing entry means that nothing is there. */
export interface Write {
  path: string;
  before?: Entry;
  after?: Entry;
}

export interface Move {
  path: string;
  from: string;
  /** Of the content, if a file of ordinary size is moved. */
  digest?: string;
}

export type Step = Write | Move;

export const isMove = (step: Step): step is Move => 'from' in step;

export function sizeOf(step: Step): number {
  return isMove(step) ? 0 : (step.before?.bytes.length ?? 0) + (step.after?.bytes.length ?? 0);
}
