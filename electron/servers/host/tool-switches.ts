import { DeckhandError } from '@shared/errors';
import { readSettings, type Settings } from '@/platform/config/settings';
import { workspaceHolding } from '@/platform/config/workspaces';

/** Lets a call skip finding its workspace in the usual case, where no switch is off. */
export function isSwitchedOffAnywhere(tool: string, { workspaces }: Readonly<Settings> = readSettings()): boolean {
  return workspaces.some(({ disabledTools }) => disabledTools?.includes(tool));
}

/** The refusal, if the user has switched `tool` off in the innermost workspace that holds `root`. */
export function switchedOff(tool: string, root: string | undefined): DeckhandError | undefined {
  const workspace = root === undefined ? undefined : workspaceHolding(root);
  if (!workspace?.disabledTools?.includes(tool)) return undefined;
  return new DeckhandError(
    'tool_disabled',
    `The user has switched ${tool} off in ${workspace.root}.`,
    'Do not try it another way. Ask the user to switch it on under Tools in the Deckhand panel.',
  );
}
