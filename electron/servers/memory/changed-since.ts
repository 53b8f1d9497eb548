import { dirname, join } from 'node:path';
import type { ChangedSince, FileChange, Handoff } from '@shared/memory';
import { isInside } from '@/platform/files/paths';
import { queryGit } from '@/platform/git/read-only-git';
import { cleanPath } from './clean';
import { FileStates, statsOf } from './file-states';
import { findSnapshot, type SavedFile } from './snapshots';
import { ABSENT, contentId, isNamedLikeDocument, isOwnWork, type WorkingTree } from './working-tree';

const MAX_NAMED = 30;

/** The tree with no files, which every repository knows, by the length of its object ids. */
const EMPTY_TREE: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

type Committed = Map<string, { before: string; after: string }>;

/** The files that differ between a commit and the one checked out. Undefined if this clone lacks the commit. */
async function committedSince(commit: string | null, tree: WorkingTree): Promise<Committed | undefined> {
  const committed: Committed = new Map();
  if (commit === tree.commit || (commit && tree.commit?.startsWith(commit))) return committed;
  const ends = [commit, tree.commit].map((end) => end ?? EMPTY_TREE[(tree.commit ?? commit)?.length ?? 0] ?? '');
  const listing = await queryGit(tree.root, ['diff-tree', '-r', '-z', '--no-renames', ...ends, '--']);
  if (listing === undefined) return undefined;
  // oxlint-disable-next-line no-control-regex
  for (const [, mode, before, after, path = ''] of listing.matchAll(/:\d+ (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)) {
    if (mode !== '160000' || isOwnWork(tree.root, path, true)) {
      committed.set(path, { before: contentId(before), after: contentId(after) });
    }
  }
  return committed;
}

function changeBetween(before: string | undefined, after: string | undefined): FileChange | undefined {
  if (before !== undefined && before === after) return undefined;
  return after === ABSENT ? 'deleted' : before === ABSENT ? 'added' : 'modified';
}

async function changeOfSaved(states: FileStates, path: string, saved: SavedFile): Promise<FileChange | undefined> {
  const now = await states.of(path, saved);
  if (now === saved) return undefined;
  const change = changeBetween(saved.content, now.content);
  return change && change !== 'deleted' && now.content === saved.committed ? 'reverted' : change;
}

/** For a file whose content at the save is not known. A deletion shows in the time of its folder. */
function changeByTime(file: string, time: number): FileChange | undefined {
  const stats = statsOf(file);
  const changedAt = (stats ?? statsOf(dirname(file)))?.ctimeMs ?? Infinity;
  return changedAt > time ? (stats ? 'modified' : 'deleted') : undefined;
}

/** The files whose content differs from what it was at a handoff's save. Undefined if none does, or if it cannot be told. */
export async function changedSince(handoff: Handoff, tree: WorkingTree): Promise<ChangedSince | undefined> {
  const snapshot = findSnapshot(handoff.id);
  const committed = (snapshot || handoff.git_commit) && (await committedSince(handoff.git_commit, tree));
  if (!committed) return undefined;
  const { root, changed: uncommitted } = tree;
  const saved = new Map(snapshot?.files);
  // An import can name any path.
  const named = new Set(snapshot ? [] : handoff.changed_files.filter((path) => isInside(root, join(root, path))));
  const hasUnnamed = saved.size + named.size < handoff.changed_count;
  const states = new FileStates(tree);

  async function changeOf(path: string): Promise<FileChange | undefined> {
    const state = saved.get(path);
    if (state) return changeOfSaved(states, path, state);
    const inCommits = committed ? committed.get(path) : undefined;
    const before = inCommits?.before ?? uncommitted.get(path);
    const isUncommitted = uncommitted.has(path);
    if (named.has(path) || (hasUnnamed && isUncommitted)) {
      // One that was uncommitted, and now is neither that nor committed, has changed whatever its time says.
      return changeByTime(join(root, path), before === undefined ? 0 : Date.parse(handoff.created_at));
    }
    if (!isUncommitted) return changeBetween(before, inCommits?.after);
    if (before === ABSENT) return statsOf(join(root, path)) && 'added';
    return changeBetween(before, (await states.of(path)).content);
  }

  const files: ChangedSince['files'] = [];
  for (const path of new Set([...saved.keys(), ...named, ...uncommitted.keys(), ...committed.keys()])) {
    const change = await changeOf(path);
    if (change && isOwnWork(root, path)) files.push({ path, change });
  }
  const isPartial = hasUnnamed || named.size > 0 || tree.isPartial;
  if (files.length === 0 && !isPartial) return undefined;
  // What comes in bulk goes last, so that it cannot push edits off the list.
  const rank = ({ path, change }: (typeof files)[number]): number =>
    isNamedLikeDocument(path) ? 2 : Number(change === 'added');
  const first = files.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_NAMED);
  return {
    count: files.length,
    files: first.map(({ path, change }) => ({ path: cleanPath(path), change })),
    ...(isPartial && { partial: true }),
  };
}
