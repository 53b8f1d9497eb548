import { userInfo } from 'node:os';
import { serveParent } from '../processes/child-rpc';
import { missingBusVariables } from './session-bus';

const SERVICE = 'Deckhand';

async function keytar() {
  if (process.platform === 'linux') Object.assign(process.env, missingBusVariables(process.env, userInfo()));
  return (await import('keytar')).default;
}

const keychain = {
  get: async (account: string) => (await keytar()).getPassword(SERVICE, account),
  set: async (account: string, secret: string) => (await keytar()).setPassword(SERVICE, account, secret),
  delete: async (account: string) => (await keytar()).deletePassword(SERVICE, account),
};

export type KeychainChild = typeof keychain;

// A normal exit would wait for a hung keychain call.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
serveParent(keychain);
