import { existsSync, realpathSync } from 'node:fs';
import { isInside } from '@/platform/files/paths';
import { installs } from '../records';

/**
 * Whether `runners`, which found the hook in the files of `client`, have no `memory_save` to be asked for.
 * Of a hook that we did not install, we cannot tell.
 */
export function lackOurTools(runners: string[], client: string, folders: string[]): boolean {
  const real = folders.flatMap((folder) => (existsSync(folder) ? realpathSync.native(folder) : []));
  const here = installs.all().filter(({ site: { root } }) => !root || real.some((folder) => isInside(root, folder)));
  const givesTools = here.some(({ site, choices }) => {
    // Copilot also reads a project's `.mcp.json`.
    const isShared = site.id === 'claude-code' && site.scope === 'project' && runners.includes('copilot-cli');
    return (runners.includes(site.id) || isShared) && choices.servers.includes('memory');
  });
  return !givesTools && here.some(({ site }) => site.id === client);
}
