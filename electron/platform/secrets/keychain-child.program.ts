import { userInfo } from 'node:os';
import { messageOf } from '@shared/errors';
import type { KeychainReply, KeychainRequest } from './keychain';
import { missingBusVariables } from './session-bus';

const SERVICE = 'Deckhand';

async function perform(request: KeychainRequest): Promise<string | null> {
  if (process.platform === 'linux') Object.assign(process.env, missingBusVariables(process.env, userInfo()));
  const { default: keytar } = await import('keytar');
  if (request.operation === 'set') await keytar.setPassword(SERVICE, request.account, request.secret);
  else if (request.operation === 'delete') await keytar.deletePassword(SERVICE, request.account);
  else return keytar.getPassword(SERVICE, request.account);
  return null;
}

// A normal exit would wait for a hung keychain call.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.once('message', async (request: KeychainRequest) => {
  const reply: KeychainReply = await perform(request).then(
    (secret) => ({ secret }),
    (error: unknown) => ({ problem: messageOf(error).split('\n', 1)[0] ?? '' }),
  );
  process.send?.(reply);
});
