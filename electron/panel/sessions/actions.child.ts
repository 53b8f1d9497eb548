import type { Handlers } from '@shared/contract/channel';
import type { sessionChannels } from '@shared/contract/sessions';
import { DeckhandError } from '@shared/errors';
import { changesFile, type RewindPreview, type RewindRequest } from '@shared/sessions';
import { CLIENTS } from '@/clients/catalog';
import { commandLine } from '@/clients/common/quoting';
import { tracedChanges } from '@/history/sessions/rewinds';
import { requireSession } from '@/history/sessions/rows';
import { dataFolder } from '@/platform/files/paths';
import { lastingCommand } from '@/platform/processes/runtime';

const MAX_DIFF_LENGTH = 4_000_000;
const MAX_FILES_WITH_DIFFS = 100;

const rewinding = () => import('@/servers/coder/rewind/rewind');

function hasFewFiles({ session, turn = 1 }: RewindRequest): boolean {
  const changes = tracedChanges(requireSession(session)).filter((change) => change.turn >= turn && !change.isRewound);
  return new Set(changes.map(({ path }) => path)).size <= MAX_FILES_WITH_DIFFS;
}

const changedIn = ({ files }: RewindPreview): string[] => files.filter(changesFile).map(({ path }) => path);

/** The request and the fingerprint for a part of what `fingerprint` stands for. */
async function partOf(whole: RewindRequest, fingerprint: string, except: string[]): Promise<[RewindRequest, string]> {
  const { previewRewind } = await rewinding();
  const left = new Set(except);
  const files = changedIn(await previewRewind(whole, 0)).filter((path) => !left.has(path));
  const part = await previewRewind({ ...whole, files }, 0);
  // Checked last, so that the part was planned from the files that the person saw.
  if ((await previewRewind(whole, 0)).fingerprint !== fingerprint) {
    throw new DeckhandError(
      'file_changed',
      'Files have changed since the preview, so nothing was done.',
      'Preview it again.',
    );
  }
  if (changedIn(part).join('\0') === files.join('\0')) return [{ ...whole, files }, part.fingerprint];
  throw new DeckhandError(
    'invalid_arguments',
    'A file and a folder have the same name here, so they cannot be rewound apart. Nothing was done.',
    'Tick both of them, or neither.',
  );
}

/** It needs neither the PATH nor the variables that the panel was started with. */
function continueCommand(id: string, client: string): string {
  const [command, script] = lastingCommand('deckhand');
  const launch = { command, args: [script, 'continue', id, '--in', client], env: { DECKHAND_HOME: dataFolder() } };
  return commandLine(launch, process.platform === 'win32' ? 'powershell' : 'sh');
}

export const sessionActions = {
  async 'sessions.previewRewind'({ path, ...request }) {
    const hasDiffs = path !== undefined || request.undo || hasFewFiles(request);
    const files = path === undefined ? undefined : [path];
    return (await rewinding()).previewRewind({ ...request, files }, hasDiffs ? MAX_DIFF_LENGTH : 0);
  },
  async 'sessions.rewind'({ fingerprint, except, ...whole }) {
    const [request, shown] = except.length > 0 ? await partOf(whole, fingerprint, except) : [whole, fingerprint];
    return changedIn(await (await rewinding()).rewindAsUser(request, shown, 'panel')).length;
  },
  async 'sessions.continue'({ id }) {
    const { continuation } = await import('@/servers/memory/recorded/continuation');
    const { TERMINAL_CLIENTS } = await import('@/clients/terminal-clients');
    const { session, prompt } = await continuation(id, requireSession(id).root);
    const clients = CLIENTS.map(({ id: client, name }) => ({
      id: client,
      name,
      command: TERMINAL_CLIENTS.some((each) => each.id === client) ? continueCommand(session.id, client) : undefined,
    }));
    return { account: prompt, clients };
  },
  'sessions.erase': async ({ id }) => (await import('@/history/sessions/erase')).eraseSessions([requireSession(id)]),
} satisfies Partial<Handlers<typeof sessionChannels>>;
