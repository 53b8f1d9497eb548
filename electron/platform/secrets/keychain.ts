import { DeckhandError } from '@shared/errors';
import { describeExit, spawnProgram } from '../processes/children';

/** Long enough for a person to answer an unlock prompt. */
const TIMEOUT_MS = 20_000;

export type KeychainRequest =
  | { operation: 'get' | 'delete'; account: string }
  | { operation: 'set'; account: string; secret: string };
export type KeychainReply = { secret: string | null } | { problem: string };

export interface Keychain {
  get(account: string): Promise<string | null>;
  set(account: string, secret: string): Promise<unknown>;
  delete(account: string): Promise<unknown>;
}

// keytar can hang or crash on a locked keyring, and a hung call keeps its process from exiting.
// So each call gets a process of its own.
async function ask(request: KeychainRequest): Promise<string | null> {
  const child = spawnProgram('keychain-child');
  let timer: NodeJS.Timeout | undefined;
  const reply = await new Promise<KeychainReply>((resolve) => {
    timer = setTimeout(() => resolve({ problem: 'it did not answer in time' }), TIMEOUT_MS);
    child.once('message', (message) => resolve(message as KeychainReply));
    child.on('error', (error) => resolve({ problem: error.message }));
    child.once('close', () => resolve({ problem: `its helper ${describeExit(child)}` }));
    child.send(request);
  });
  clearTimeout(timer);
  child.kill('SIGKILL');
  if ('secret' in reply) return reply.secret;
  throw new DeckhandError(
    'KEYCHAIN_UNAVAILABLE',
    `The OS keychain cannot be used: ${reply.problem}.`,
    process.platform === 'linux'
      ? 'Install libsecret and a keyring such as gnome-keyring, unlock it, then restart Deckhand.'
      : 'Unlock the keychain and allow access to it, then restart Deckhand.',
  );
}

export const osKeychain: Keychain = {
  get: (account) => ask({ operation: 'get', account }),
  set: (account, secret) => ask({ operation: 'set', account, secret }),
  delete: (account) => ask({ operation: 'delete', account }),
};

/** Stores a secret together with the setting that uses it. If `save` fails, the earlier secret is put back. */
export async function replaceSecret(
  keychain: Keychain,
  account: string,
  secret: string,
  save: () => Promise<unknown>,
): Promise<void> {
  const earlier = await keychain.get(account);
  await keychain.set(account, secret);
  try {
    await save();
  } catch (error) {
    await (earlier === null ? keychain.delete(account) : keychain.set(account, earlier));
    throw error;
  }
}
