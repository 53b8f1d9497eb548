import type { LanguageServerView } from '@shared/contract/tools';
import { groupBy } from '@shared/groups';
import { runningServers } from '@/engine/running-servers';
import { onlyExtensions } from '@/platform/text/whole-word';
import { listFiles } from '../../scan/scope';
import { allChoices, choiceFor, keyFor } from './choice';
import { findServer } from './launch';

/** The server of each language that the workspace has files in. This starts none. */
export async function languageServersOf(root: string, signal: AbortSignal): Promise<LanguageServerView[]> {
  const choices = allChoices();
  const { paths } = await listFiles(root, {
    scope: { include_generated: false, include_dot_dirs: false },
    args: ['--files', ...onlyExtensions(choices.flatMap(({ documentIds }) => Object.keys(documentIds)))],
    signal,
  });
  const files = groupBy(paths.sort(), (path) => choiceFor(path, choices));
  const running = runningServers(root);
  const views = choices.map(async (choice): Promise<LanguageServerView[]> => {
    const { languages, install } = choice;
    const own = files.get(choice);
    if (!own) return [];
    const started = running.find((server) => server.languages === languages);
    if (started) return [{ languages, state: 'running', server: started.name }];
    // In a repository of several packages, any one may have installed it.
    for (const [path] of groupBy(own, (each) => each.split('/').slice(0, -1)[0]).values()) {
      const found = await findServer(root, path, choice, keyFor(root, path, choice));
      if (found) return [{ languages, state: 'installed', server: found.launch.name }];
    }
    return [{ languages, state: 'missing', install }];
  });
  return (await Promise.all(views)).flat();
}
