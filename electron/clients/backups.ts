import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Site } from '@shared/contract/clients';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';
import { readExactText, writeTextAtomically } from '@/platform/files/text-files';
import { rootId } from '@/platform/project-files/project-roots';
import { type Install, type Original, readRecord, writeRecord } from './records';

const KEPT_PER_SITE = 20;

export interface BackedUpFile {
  path: string;
  /** Undefined if the change created the file. */
  before: string | undefined;
  mode: number | undefined;
  original: Original | undefined;
  afterFingerprint: string;
}

/** One change to a site, with what undoing it needs. */
export interface Backup {
  site: Site;
  files: BackedUpFile[];
  install: Install | undefined;
}

const recordIn = (folder: string): string => join(folder, 'change.json');
const copyIn = (folder: string, path: string, index: number): string => join(folder, `${index + 1}-${basename(path)}`);

function subfolders(parent: string): string[] {
  const entries = existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(parent, name));
}

function siteFolder({ id, scope, root = '' }: Site): string {
  return dataPath('backups', { user: id, wsl: `${id}-wsl`, project: `${id}-${rootId(root)}` }[scope]);
}

/** Oldest first. */
const changesIn = (parent: string): string[] =>
  subfolders(parent)
    .filter((folder) => existsSync(recordIn(folder)))
    .toSorted();

/** Keeps the earlier files as plain copies, so that a person can also copy them back. Returns the folder. */
export function saveBackup(backup: Backup): string {
  const parent = siteFolder(backup.site);
  const folder = join(parent, `${new Date().toISOString().replaceAll(':', '-')}-${process.hrtime.bigint()}`);
  ensurePrivateParent(recordIn(folder));
  for (const [index, { path, before }] of backup.files.entries()) {
    if (before !== undefined) writeTextAtomically(copyIn(folder, path, index), before, 0o600);
  }
  // Last, because a backup counts only once it has this record.
  writeRecord(recordIn(folder), { ...backup, files: backup.files.map((file) => ({ ...file, before: undefined })) });
  changesIn(parent).slice(0, -KEPT_PER_SITE).forEach(discardBackup);
  return folder;
}

export function hasBackup(site: Site): boolean {
  return changesIn(siteFolder(site)).length > 0;
}

export function latestBackup(site: Site): (Backup & { folder: string }) | undefined {
  const folder = changesIn(siteFolder(site)).at(-1);
  const backup = folder && readRecord<Backup>(recordIn(folder));
  if (!folder || !backup) return undefined;
  const files = backup.files.map((file, index) => ({
    ...file,
    before: readExactText(copyIn(folder, file.path, index)),
  }));
  return { ...backup, files, folder };
}

export function discardBackup(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}
