import { DeckhandError, messageOf } from '@shared/errors';
import { connectChild } from '../processes/child-rpc';
import { describeExit, spawnProgram } from '../processes/children';
import type { Peer } from '../processes/rpc';
import type { KeychainChild } from './keychain-child.program';

/** Long enough for a person to answer an unlock prompt. */
const TIMEOUT_MS = 20_000;

export interface Keychain {
  get(account: string): Promise<string | null>;
  set(account: string, secret: string): Promise<unknown>;
  delete(account: string): Promise<unknown>;
}

// keytar can hang or crash on a locked keyring, and a hung call keeps its process from exiting.
// So each call gets a process of its own.
async function ask<Result>(call: (keychain: Peer<KeychainChild>) => Promise<Result>): Promise<Result> {
  const child = spawnProgram('keychain-child');
  const keychain = connectChild<KeychainChild>(child);
  const timer = setTimeout(() => keychain.close(new Error('it did not answer in time')), TIMEOUT_MS);
  child.on('error', keychain.close);
  child.once('close', () => keychain.close(new Error(`its helper ${describeExit(child)}`)));
  try {
    return await call(keychain);
  } catch (error) {
    throw new DeckhandError(
      'KEYCHAIN_UNAVAILABLE',
      `The OS keychain cannot be used: ${messageOf(error).split('\n', 1)[0]}.`,
      process.platform === 'linux'
        ? 'Install libsecret and a keyring such as gnome-keyring, unlock it, then restart Deckhand.'
        : 'Unlock the keychain and allow access to it, then restart Deckhand.',
    );
  } finally {
    clearTimeout(timer);
    child.kill('SIGKILL');
  }
}

export const osKeychain: Keychain = {
  get: (account) => ask(({ call }) => call('get', account)),
  set: (account, secret) => ask(({ call }) => call('set', account, secret)),
  delete: (account) => ask(({ call }) => call('delete', account)),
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
