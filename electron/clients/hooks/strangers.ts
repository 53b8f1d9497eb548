import { existsSync, realpathSync } from 'node:fs';
import { isInside } from '@/platform/files/paths';
import { installs } from '../records';
import { type HookCall, readsEntry } from './hook-call';

/**
 * Whether those who found the hook in another client's files have no `memory_save` to be asked for.
 * Of a hook that we did not install, we cannot tell.
 */
export function lackOurTools(call: HookCall): boolean {
  const real = call.folders.flatMap((folder) => (existsSync(folder) ? realpathSync.native(folder) : []));
  const here = installs.all().filter(({ site: { root } }) => !root || real.some((folder) => isInside(root, folder)));
  const givesTools = here.some(
    ({ site, choices }) => readsEntry(call, site.id, site.scope) && choices.servers.includes('memory'),
  );
  return !givesTools && here.some(({ site }) => site.id === call.client);
}
