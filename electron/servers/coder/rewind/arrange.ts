import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Step } from '@/history/changes/step';
import { foldersOf } from '@/platform/project-files/rules';
import { entryStats, NO_BYTES, readEntry } from '../changes/steps';
import { type Decision, leave } from './decide';

const OWNER_WRITES = 0o200;
/** A folder's time of birth comes from a coarser clock. */
const SLACK_MS = 50;

/** The folders that deleting files leaves empty, innermost first, unless they were there before `sinceMs`. */
function emptiedFolders(root: string, acting: Decision[], sinceMs: number): string[] {
  const gone = new Set(acting.filter(({ after }) => !after).map(({ path }) => path));
  const written = new Set(acting.filter(({ after }) => after).map(({ path }) => path));
  const filled = foldersOf([...written]);
  // A folder that was renamed is as old as under its first name.
  const mayBeRenamed = [...filled].some((folder) => !entryStats(join(root, folder)));
  const isInTheWay = (folder: string): boolean => [folder, ...foldersOf([folder])].some((each) => written.has(each));
  const candidates = [...foldersOf([...gone, ...[...written].map((path) => `${path}/`)])].toReversed();
  return candidates.filter((folder) => {
    const stats = filled.has(folder) ? undefined : entryStats(join(root, folder));
    if (!stats?.isDirectory()) return false;
    const isOurs = mayBeRenamed || isInTheWay(folder) || (stats.birthtimeMs || Infinity) > sinceMs - SLACK_MS;
    return isOurs && readdirSync(join(root, folder)).every((name) => gone.has(`${folder}/${name}`)) && gone.add(folder);
  });
}

/** Puts the writes in an order that works, and turns those with something in their way into conflicts. */
export function arrange(root: string, all: Decision[], sinceMs: number): { decisions: Decision[]; steps: Step[] } {
  const isActing = ({ action, before, after }: Decision): boolean =>
    action !== undefined && (before ?? after) !== undefined;
  const emptied = new Set(emptiedFolders(root, all.filter(isActing), sinceMs));
  const deleted = new Set(all.filter(({ action }) => action === 'delete').map(({ path }) => path));
  const isNoFolder = (path: string): boolean => entryStats(join(root, path))?.isDirectory() === false;
  const decisions = all.map((decision) => {
    const { path, after } = decision;
    if (!isActing(decision) || !after) return decision;
    const isFolder = entryStats(join(root, path))?.isDirectory() && !emptied.has(path);
    const obstacle = isFolder ? path : [...foldersOf([path])].find((each) => isNoFolder(each) && !deleted.has(each));
    return obstacle ? leave(decision, 'conflict', `${obstacle} is in the way.`) : decision;
  });

  const acting = decisions.filter(isActing);
  const isMadeAnew = ({ before, after }: Decision): boolean =>
    before?.kind !== 'file' || after?.kind !== 'file' || !((before.mode ?? 0) & OWNER_WRITES);
  const newFolders = [...foldersOf(acting.filter(({ after }) => after).map(({ path }) => path))].filter((each) =>
    deleted.has(each),
  );
  const steps: Step[] = [
    ...acting.filter((each) => each.before && isMadeAnew(each)).map(({ path, before }) => ({ path, before })),
    ...[...emptied].map((path) => ({ path, before: readEntry(root, path) })),
    ...newFolders.map((path): Step => ({ path, after: { kind: 'folder', bytes: NO_BYTES } })),
    ...acting
      .filter(({ after }) => after)
      .map((each) => ({ path: each.path, before: isMadeAnew(each) ? undefined : each.before, after: each.after })),
  ];
  return { decisions, steps };
}
