import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ensurePrivateParent } from '@/platform/files/paths';
import { foldersOf } from '@/platform/project-files/rules';
import { readBlobs } from './blobs';
import { knownFile } from './known-files';
import { unignored } from './scan';
import { folderOf, type Store } from './store';
import { NOTHING } from './version';

/** Those of `paths` that the ignore files hid as they were last seen. Git is shown those rules beside empty files. */
export async function formerlyIgnored(store: Store, paths: string[]): Promise<Set<string>> {
  const ruleFiles = ['', ...foldersOf(paths)].map((folder) => posix.join(folder, '.gitignore'));
  const rules = new Map(ruleFiles.map((path) => [path, knownFile(store, path) ?? NOTHING]));
  const blobs = await readBlobs(store, [...rules.values()]);
  const standIn = mkdtempSync(join(folderOf(store), 'scratch-'));
  try {
    for (const path of new Set([...paths, ...ruleFiles])) {
      ensurePrivateParent(join(standIn, path));
      writeFileSync(join(standIn, path), blobs.get(rules.get(path)?.hash ?? '') ?? '');
    }
    const visible = await unignored(store, paths, standIn);
    return new Set(paths.filter((path) => !visible.has(path)));
  } finally {
    rmSync(standIn, { recursive: true, force: true });
  }
}
