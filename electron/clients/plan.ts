import { isDeepStrictEqual } from 'node:util';
import { siteKey, siteOf } from '@shared/contract/client-sites';
import type { ChangeRequest, Choices, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { workspaceFolder } from '@/platform/config/workspaces';
import { latestBackup } from './backups';
import { clientById } from './catalog';
import { choicesAt, DEFAULT_CHOICES, entryChoicesOfSharer, suits } from './choices';
import { type Draft, type FileState, isLinked, realPathOf } from './draft';
import { editFile, type Wish } from './file-edits';
import { isProjectGone, requireProject } from './moved-projects';
import { inFile, type Part } from './parts/part';
import { fingerprintOf, type Install, installs } from './records';
import { sharersOf } from './sharing';
import { allParts, partsAt, type SiteParts } from './sites';
import { wishesFor } from './wishes';

export interface FileChange {
  /** A real path. */
  path: string;
  before: FileState;
  after: FileState;
  /** For a file that the change brings back. */
  mode?: number | undefined;
}

/** All that one request would do. */
export interface Plan {
  site: Site;
  files: FileChange[];
  install: Install | undefined;
  /** The folder of the backup that it takes back. */
  undoes?: string;
}

function changesFor(wishes: Wish[], draft: Draft): FileChange[] {
  const byFile = new Map<string, { path: string; wishes: Wish[] }>();
  for (const wish of wishes) {
    const id = draft.idOf(wish[0].path);
    const file = byFile.get(id) ?? { path: realPathOf(wish[0].path), wishes: [] };
    byFile.set(id, { ...file, wishes: [...file.wishes, wish] });
  }
  return [...byFile.values()].map(({ path, wishes: fileWishes }) => {
    const before = draft.get(path);
    const after = inFile(path, () => editFile(before, fileWishes));
    // Deleting a linked file would leave the user's link dangling, or on its own.
    const link = fileWishes.map(([part]) => part.path).find(isLinked);
    if (link && after.text === undefined)
      return { path, before, after: { ...after, text: /\.jsonc?$/.test(link) ? '{}\n' : '' } };
    return { path, before, after };
  });
}

/** The workspace to write into a new entry, where the server could not find the right one by itself. */
function workspaceToPin({ id, scope, root, current }: ChangeRequest): string | null {
  const { tellsProject } = clientById(id);
  if (scope === 'project') return (tellsProject !== 'yes' && root) || null;
  const isBlind = tellsProject === 'has-none' || scope === 'wsl';
  return (isBlind && current !== readSettings().defaultRoot && current) || null;
}

export function choicesFor(request: ChangeRequest, existing?: Partial<Choices>): Choices {
  const given = Object.entries(request.choices ?? {}).filter(([, value]) => value !== undefined);
  const choices: Choices = {
    ...DEFAULT_CHOICES,
    workspace: workspaceToPin(request),
    ...existing,
    ...Object.fromEntries(given),
  };
  if (request.choices?.workspace === undefined && existing?.transport === 'http' && choices.transport === 'stdio') {
    choices.workspace = workspaceToPin(request);
  }
  if (choices.transport === 'http')
    choices.workspace ??= request.root ?? request.current ?? readSettings().defaultRoot ?? null;
  return { ...choices, workspace: choices.workspace && workspaceFolder(choices.workspace) };
}

/** Takes back the latest change. In a file that has moved on since, only our parts go back. */
function planUndo(site: Site, parts: SiteParts, draft: Draft): Plan {
  const backup = latestBackup(site);
  if (!backup) {
    const message = `No change to ${clientById(site.id).name} is on record.`;
    throw new DeckhandError('NOTHING_TO_UNDO', message, 'Disconnect it instead.');
  }
  const isIn = (part: Part, path: string): boolean => draft.idOf(part.path) === draft.idOf(path);
  const files = backup.files.flatMap(({ path, before: text, original, mode, afterFingerprint }): FileChange[] => {
    const inThisFile = allParts(parts).filter((part) => isIn(part, path));
    const earlier = inThisFile.map((part): Wish => [part, part.read(text ?? '')]);
    const wishes = earlier.filter(([part, value]) => value !== undefined || sharersOf(site, part, draft).length === 0);
    const before = draft.get(path);
    const isUntouched = fingerprintOf(before.text) === afterFingerprint;
    const isShared = wishes.length < earlier.length;
    return isUntouched && !isShared ? [{ path, before, after: { text, original }, mode }] : changesFor(wishes, draft);
  });
  // What we wrote for a client that has since left stayed for this one alone.
  const inherited = (backup.install ? [] : wishesFor(site, parts, undefined, draft)).filter(
    ([part]) => draft.get(part.path).original && !backup.files.some(({ path }) => isIn(part, path)),
  );
  return { site, files: [...files, ...changesFor(inherited, draft)], install: backup.install, undoes: backup.folder };
}

/** One entry cannot serve two clients that are given the token in different ways. */
function requireShareable(site: Site, [part, entry]: Wish, choices: Choices, draft: Draft): void {
  const other = sharersOf(site, part, draft).find((sharer) => !suits(entry, sharer.site, choices));
  if (choices.transport === 'stdio' || !other) return;
  const message = `${clientById(other.site.id).name} uses the same entry in ${part.path}, and could not use this one.`;
  throw new DeckhandError('CLIENT_UNSUPPORTED', message, 'Use stdio, or the user scope.');
}

function planConnection(request: ChangeRequest, parts: SiteParts, draft: Draft): Plan {
  const site = siteOf(request);
  const choices = choicesFor(request, choicesAt(site, parts, draft) ?? entryChoicesOfSharer(site, parts, draft));
  const wishes = wishesFor(site, parts, choices, draft);
  if (wishes[0]) requireShareable(site, wishes[0], choices, draft);
  const earlier = (installs.get(siteKey(site))?.places ?? []).filter((place) => !isDeepStrictEqual(place, parts.files));
  const places = site.scope === 'project' ? [] : [...earlier, parts.files];
  return {
    site,
    files: changesFor(wishes, draft),
    install: { site, choices, hasTimeout: true, knowsSessions: true, places },
  };
}

function planAction(request: ChangeRequest, draft: Draft): Plan {
  const site = siteOf(request);
  if (request.action === 'forget' && isProjectGone(site)) return { site, files: [], install: undefined };
  requireProject(site);
  const parts = partsAt(site);
  if (request.action === 'undo') return planUndo(site, parts, draft);
  if (request.action === 'connect') return planConnection(request, parts, draft);
  return { site, files: changesFor(wishesFor(site, parts, undefined, draft), draft), install: undefined };
}

/** Works out a change without making it, and notes its outcome in `draft`. */
export function planChange(request: ChangeRequest, draft: Draft): Plan {
  const plan = planAction(request, draft);
  const files = plan.files.filter(({ before, after }) => before.text !== after.text);
  for (const { path, after } of files) draft.set(path, after);
  draft.setInstall(plan.site, plan.install);
  return { ...plan, files };
}
