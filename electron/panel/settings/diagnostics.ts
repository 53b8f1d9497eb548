import { homedir, release } from 'node:os';
import { describeError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { VERSION } from '@shared/version';
import { clientStatuses } from '@/clients/status';
import { readSettings } from '@/platform/config/settings';
import { dataFolder } from '@/platform/files/paths';
import type { StoreClient } from '../children/store-client';
import type { Supervisor } from '../children/supervisor';
import type { Fleet } from '../servers/fleet';

const LOG_LINES = 20;

function describeChild(name: string, { status, log }: Pick<Supervisor<unknown>, 'status' | 'log'>): string[] {
  const state = `${name}: ${status.state}, ${status.restarts} restarts${status.error ? `, ${status.error.message}` : ''}`;
  return [state, ...log.lines.slice(-LOG_LINES).map(({ at, text }) => `  ${at} ${text}`)];
}

/** A damaged file is what a report is often about, so it must not stop one. */
function orFailure(read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    return [describeError(error).message];
  }
}

/** Text for a bug report: no secret, no code, and no name of the user's home folder. */
export async function diagnostics(fleet: Fleet, store: StoreClient): Promise<string> {
  const { node, electron } = process.versions;
  const sections = [
    [
      `Deckhand ${VERSION} on ${process.platform} ${process.arch} ${release()}`,
      `Node ${node}, ${electron ? `Electron ${electron}` : 'in a browser'}`,
      `Data folder: ${dataFolder()}`,
    ],
    orFailure(() => {
      const { acceptedConfig: _accepted, ...settings } = readSettings();
      return [`Settings: ${JSON.stringify(settings, null, 2)}`];
    }),
    orFailure(() =>
      clientStatuses()
        .filter(({ detected }) => detected)
        .map(({ name, scope, state, error }) => `${name} (${scope}): ${state}${error ? `, ${error.message}` : ''}`),
    ),
    describeChild('Store', store.supervisor),
    ...(await fleet.all()).map(({ view, stdio, http }) => [
      view.root,
      ...describeChild('stdio', stdio),
      ...describeChild('HTTP', http),
    ]),
  ];
  const text = sections.map((lines) => lines.join('\n')).join('\n\n');
  const homeInJson = JSON.stringify(homedir()).slice(1, -1);
  return maskSecrets(text).text.replaceAll(homeInJson, '~').replaceAll(homedir(), '~');
}
