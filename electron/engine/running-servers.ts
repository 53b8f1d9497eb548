// A note beside the engine's record, so that an edit learns from one look at a file that no server runs.
import { existsSync, rmSync } from 'node:fs';
import { dataPath } from '@/platform/files/paths';
import { hasEnded, readExactText, writeTextAtomically } from '@/platform/files/text-files';
import { parseJson } from '@/platform/text/strings';
import type { RunningServer } from './language-servers/requests';
import { engineId, serversPath } from './records';

/** Where the servers of a checkout keep what they would otherwise write into it. */
export const serverCaches = (id: string): string => dataPath('language-servers', id);

export function announceRunning(root: string, servers: RunningServer[]): void {
  const path = serversPath(engineId(root));
  try {
    if (servers.length > 0) writeTextAtomically(path, JSON.stringify({ engine: process.pid, servers }), 0o600);
    else rmSync(path, { force: true });
  } catch {
    // Without the note, edits are not checked.
  }
}

export function runningServers(root: string): RunningServer[] {
  const path = serversPath(engineId(root));
  if (!existsSync(path)) return [];
  const note = parseJson(readExactText(path) ?? '') as { engine: number; servers: RunningServer[] } | undefined;
  return note && !hasEnded(note.engine) ? note.servers : [];
}
