import { existsSync, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lazy } from '@shared/lazy';
import { dataPath } from '@/platform/files/paths';
import { sha256 } from '@/platform/text/sha256';

/** The build defines it, as a hash of all sources. */
declare const BUILD_ID: string;

/** What an engine leaves in the data folder, where only the user can read it, so that it can be found. */
export interface EngineRecord {
  id: string;
  root: string;
  pid: number;
  place: string;
  startedAt: string;
  version: string;
  /** Its socket or named pipe. */
  address: string;
  /** Other users can open a named pipe, or take the name of one that has gone, so both sides show a secret. */
  key: string;
  proof: string;
}

export const currentBuild = (): string => BUILD_ID;

/** In a container or a Flatpak, a path or a process id can mean something else than outside. */
export const thisPlace = lazy(() =>
  ['/proc/self/ns/mnt', '/proc/self/ns/pid'].map((link) => (existsSync(link) ? readlinkSync(link) : '')).join(),
);

export const engineId = (root: string): string => sha256([root, currentBuild(), thisPlace()].join('\0')).slice(0, 16);

export const enginesFolder = (): string => dataPath('engines');
export const recordPath = (id: string): string => join(enginesFolder(), `${id}.json`);
export const serversPath = (id: string): string => join(enginesFolder(), `${id}.servers`);
export const logPath = (id: string): string => join(enginesFolder(), `${id}.log`);

export function readRecord(id: string): EngineRecord | undefined {
  try {
    return JSON.parse(readFileSync(recordPath(id), 'utf8'));
  } catch {
    return undefined;
  }
}

export function allRecords(): EngineRecord[] {
  const names = existsSync(enginesFolder()) ? readdirSync(enginesFolder()) : [];
  return names.flatMap((name) => (name.endsWith('.json') ? (readRecord(name.slice(0, -5)) ?? []) : []));
}

/** Clears away what an engine that has ended left, but not the record of one that has taken its place. */
export function removeRecord({ id, key, address }: EngineRecord): void {
  if (readRecord(id)?.key === key) for (const path of [recordPath(id), serversPath(id)]) rmSync(path, { force: true });
  if (process.platform === 'win32') return;
  rmSync(address, { force: true });
  if (dirname(address) !== enginesFolder()) removeIfEmpty(dirname(address));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Someone else has cleared it.
  }
}
