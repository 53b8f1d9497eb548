import { homedir, release } from 'node:os';
import type { EngineStatus } from '@shared/engine-status';
import { describeError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { VERSION } from '@shared/version';
import { clientStatuses } from '@/clients/status';
import { readSettings } from '@/platform/config/settings';
import { dataFolder } from '@/platform/files/paths';
import { within } from '@/platform/processes/deadline';
import type { StoreClient } from '../children/store-client';
import type { Supervisor } from '../children/supervisor';
import type { Fleet } from '../servers/fleet';

const LOG_LINES = 20;
const ENGINES_WAIT_MS = 5000;

function describeChild(name: string, { status, log }: Pick<Supervisor<unknown>, 'status' | 'log'>): string[] {
  const state = `${name}: ${status.state}, ${status.restarts} restarts${status.error ? `, ${status.error.message}` : ''}`;
  return [state, ...log.lines.slice(-LOG_LINES).map(({ at, text }) => `  ${at} ${text}`)];
}

function describeEngine({ root, version, pid, startedAt, ...told }: EngineStatus): string {
  const { answering, mebibytes, files = 0, indexing, clients } = told;
  const index = indexing ? `indexing ${indexing.done} of ${indexing.total} files` : `${files} files`;
  const names = clients.map(({ name }) => name).join(', ') || 'none';
  const state = answering ? `${mebibytes} MiB, ${index}, clients: ${names}` : 'not responding';
  return `Engine of ${root}: version ${version}, process ${pid}, since ${startedAt}, ${state}`;
}

/** The report may be about the store child, so it neither restarts that nor waits long for it. */
async function describeEngines({ supervisor }: StoreClient): Promise<string[]> {
  const asked = supervisor.connection?.call('query', 'engines.list', {}) as Promise<EngineStatus[]> | undefined;
  const engines = asked && (await within(ENGINES_WAIT_MS, asked).catch(() => undefined));
  if (!engines) return ['Engines: unknown, because the store gave no list'];
  return engines.length > 0 ? engines.map(describeEngine) : ['Engines: none running'];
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
    await describeEngines(store),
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
