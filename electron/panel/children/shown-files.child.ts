import { unwatchFile, watchFile } from 'node:fs';
import { tellParent } from './parent.child';

const POLL_MS = 250;
const MAX_WATCHED = 12;

/** The least recently shown comes first. */
const watched = new Set<string>();
const announce = (): void => tellParent({ type: 'changed', topic: 'files' });

/** Announces changes to paths that an answer was read from, until newer ones take their place. They need not exist. */
export function followFiles(...paths: string[]): void {
  for (const path of paths) {
    if (!watched.delete(path)) watchFile(path, { interval: POLL_MS }, announce);
    watched.add(path);
  }
  for (const path of [...watched].slice(0, -MAX_WATCHED)) {
    watched.delete(path);
    unwatchFile(path, announce);
  }
}
