import { existsSync } from 'node:fs';
import { DeckhandError } from '@shared/errors';
import { FOLDERS_VARIABLES, PROGRAM_FOLDERS, PROJECT_VARIABLES } from '@shared/known-clients';
import { readSettings, type Settings } from '@/platform/config/settings';
import { placesOf, workspaceFolder, workspaceHolding } from '@/platform/config/workspaces';
import { dataPath, isInside } from '@/platform/files/paths';
import { enclosingProject, realFolder } from '@/platform/project-files/project-roots';
import type { ClientPeer, Session, Workspace } from './session';

const SWEEP_EVERY_MS = 60_000;
const SWEEP_DELAY_MS = 250;

/** Desktop clients with no project start their servers in the system's folders or their own. */
function isProgramFolder(folder: string): boolean {
  const { SystemRoot, ProgramFiles, LOCALAPPDATA } = process.env;
  const windows = [SystemRoot, ProgramFiles, LOCALAPPDATA && `${LOCALAPPDATA}\\Programs`];
  const parents = [...windows, '/Applications', '/usr/bin', '/usr/lib', '/usr/share', '/snap'];
  return (
    parents.some((parent) => parent && isInside(parent, folder)) ||
    folder.split(/[/\\]/).some((name) => PROGRAM_FOLDERS.includes(name) || name.startsWith('.mount_'))
  );
}

/** The project that holds `path`, or undefined if that is no place for agents to work. */
function projectHolding(
  path: string,
  settings: Settings,
  { plainFolder }: { plainFolder: boolean },
): string | undefined {
  try {
    const folder = realFolder(path);
    const holder = workspaceHolding(folder, settings)?.root;
    // In a worktree, the folder that matches a workspace stands for it.
    const knownRoots = !holder ? [] : isInside(holder, folder) ? [holder] : placesOf(holder);
    const project = enclosingProject(folder, knownRoots) ?? (plainFolder && !isProgramFolder(folder) && folder);
    return project ? workspaceFolder(project) : undefined;
  } catch (error) {
    // A project that has gone must not hand its agent the default workspace in its place.
    if (error instanceof DeckhandError && error.code !== 'FOLDER_MISSING') return undefined;
    throw error;
  }
}

const firstSet = (variables: string[]): string | undefined => variables.map((name) => process.env[name]).find(Boolean);

function listedFolders(): string[] {
  const joined = firstSet(FOLDERS_VARIABLES);
  if (!joined) return [];
  return existsSync(joined) ? [joined] : joined.split(',', 1);
}

// Read once: it cannot be read after the folder has been deleted.
const workingFolder = process.cwd();

type Launch = Pick<Session, 'definition' | 'options'>;

async function chooseRoot(
  { definition, options }: Launch,
  settings: Settings,
  clientRoots: ClientPeer['roots'],
): Promise<string> {
  if (options.root !== undefined) return workspaceFolder(options.root);
  if (definition.rootIsWorkingFolder && projectHolding(workingFolder, settings, { plainFolder: true }))
    return workspaceFolder(workingFolder);

  const declared = firstSet(PROJECT_VARIABLES);
  const root =
    (declared && projectHolding(declared, settings, { plainFolder: true })) ||
    projectHolding(workingFolder, settings, { plainFolder: false }) ||
    [...(await clientRoots()), ...listedFolders()]
      .map((folder) => projectHolding(folder, settings, { plainFolder: true }))
      .find(Boolean) ||
    projectHolding(workingFolder, settings, { plainFolder: true }) ||
    (settings.defaultRoot && workspaceFolder(settings.defaultRoot));
  if (root) return root;
  throw new DeckhandError(
    'no_workspace',
    `There is no project to work on: the server started in ${workingFolder}, and no workspace is the default.`,
    'Open a project in the client, pass --root DIR, or add one with `deckhand workspace add DIR`.',
  );
}

let sweptAt = 0;

/** After the call's answer has gone out, which must not wait for it. */
function sweepSoon(): void {
  if (Date.now() - sweptAt < SWEEP_EVERY_MS || !existsSync(dataPath('indexes'))) return;
  sweptAt = Date.now();
  const sweep = async () => (await import('./derived-data')).sweepDerivedData();
  // The program's files are gone if Deckhand was updated meanwhile.
  setTimeout(() => void sweep().catch(() => {}), SWEEP_DELAY_MS).unref();
}

/** Decided anew for each call, so that a changed access level or a deleted folder counts at once. */
export async function chooseWorkspace(
  launch: Launch,
  clientRoots: ClientPeer['roots'],
  settings = readSettings(),
): Promise<Workspace> {
  sweepSoon();
  const root = await chooseRoot(launch, settings, clientRoots);
  const added = workspaceHolding(root, settings);
  return { root, access: added?.access ?? launch.definition.unaddedAccess, added: added !== undefined };
}
