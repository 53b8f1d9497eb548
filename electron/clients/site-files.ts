import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { siteKey } from '@shared/contract/client-sites';
import type { Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { realFolder } from '@/platform/project-files/project-roots';
import type { ClientDescription, ClientFiles, InstructionsFile } from './common/client-description';
import { pathInUse, thisMachine, windowsHost } from './common/machine';
import { installs } from './records';

/** The files in use, then others that the client could have been set up with. */
export function filesAt(client: ClientDescription, site: Site): [ClientFiles, ...ClientFiles[]] {
  const { scope, root = '.' } = site;
  const earlier = installs.get(siteKey(site))?.places ?? [];
  if (scope === 'user') return [client.user(thisMachine()), ...earlier];
  if (scope === 'wsl' && client.throughWsl) return [client.user(windowsHost().machine), ...earlier];
  if (scope === 'wsl' || !client.project) {
    throw new DeckhandError(
      'CLIENT_UNSUPPORTED',
      `${client.name} has no ${scope} scope.`,
      'Use the user scope instead.',
    );
  }
  const { config, otherConfig = config, formerConfig, hooks, instructions = [] } = client.project;
  const folder = realFolder(root);
  const placed = <File extends { path: string }>(file: File): File => ({ ...file, path: join(folder, file.path) });
  const configs = [join(folder, config), join(folder, otherConfig)] as const;
  const files = {
    config: pathInUse(...configs),
    instructions: [instructions].flat().map(placed),
    ...(formerConfig && { formerConfig: placed(formerConfig) }),
    ...(hooks && { hooks: join(folder, hooks) }),
  };
  return [files, { ...files, config: configs[1] }];
}

export const hidingFile = ({ path, hiddenBy }: InstructionsFile): InstructionsFile | undefined =>
  hiddenBy ? { path: join(dirname(path), hiddenBy) } : undefined;

const hasText = (path: string): boolean =>
  Boolean(statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8').trim());

export function instructionsInUse({ instructions = [] }: ClientFiles): InstructionsFile | undefined {
  for (const file of [instructions].flat()) {
    const hiding = hidingFile(file);
    if (hiding && hasText(hiding.path)) return hiding;
    if (!file.onlyIfPresent || existsSync(file.path)) return file;
  }
  return undefined;
}
