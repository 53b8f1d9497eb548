import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lastingNode, lastingScript } from './lasting-paths';

/** Where the built programs are, and the Node that runs them. */
export interface Runtime {
  node: string;
  /** The folder of the Node bundles. */
  programs: string;
  /** The folder of the built renderer. */
  renderer: string;
}

/** The NAME of a `NAME.program.ts` file. */
export type Program = string;

// Every bundle is written one level under dist/.
const distFolder = resolve(import.meta.dirname, '..');

export const installFolder = resolve(distFolder, '..');

let runtime: Runtime = {
  node: process.execPath,
  programs: join(distFolder, 'node'),
  renderer: join(distFolder, 'renderer'),
};

/** Under Electron `process.execPath` is the app, so the desktop shell names the real Node at start-up. */
export function configureRuntime(overrides: Partial<Runtime>): void {
  runtime = { ...runtime, ...overrides };
}

export function currentRuntime(): Runtime {
  return runtime;
}

export function programPath(program: Program): string {
  return join(runtime.programs, `${program}.cjs`);
}

/** Marks the runtime of a desktop package, and holds the name of its copy in the data folder. */
export const RUNTIME_ID_FILE = 'runtime-id';
/** Stands beside those copies and leads to the one in use. */
export const CURRENT_LINK = 'current';

export function programsIn(packagedRuntime: string): Pick<Runtime, 'node' | 'programs'> {
  return {
    node: join(packagedRuntime, process.platform === 'win32' ? 'node.exe' : 'node'),
    programs: join(packagedRuntime, 'dist', 'node'),
  };
}

/** The Node and the script that start a program, by paths that outlast an update of Node or of Deckhand. */
export function lastingCommand(program: Program): [node: string, script: string] {
  const root = resolve(runtime.programs, '..', '..');
  const link = resolve(root, '..', CURRENT_LINK);
  const { node, programs } = existsSync(join(root, RUNTIME_ID_FILE)) && existsSync(link) ? programsIn(link) : runtime;
  return [lastingNode(node), lastingScript(join(programs, `${program}.cjs`))];
}
