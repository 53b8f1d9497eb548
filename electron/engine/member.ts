import type { Socket } from 'node:net';
import type { EngineClient } from '@shared/engine-status';
import type { Asker } from '@/code-index/asker';
import { openEmbedder } from '@/models/embeddings/choose';
import { isDownloaded } from '@/models/embeddings/token-table';
import { connectPeer, type Peer } from '@/platform/processes/rpc';
import { tokensMatch } from '@/platform/secrets/tokens';
import { type Callbacks, type Control, type Membership, portOf } from './protocol';
import { queriesOn } from './queries';
import { currentBuild, type EngineRecord } from './records';

export interface Host extends Pick<Control, 'status' | 'stop'> {
  record: EngineRecord;
  /** Returns the way to say that the client has gone. */
  admit(client: EngineClient): () => void;
}

/** The engine holds no key and reaches no network: a provider is asked, and a model downloaded, by the caller's server. */
function embedderThrough(peer: Peer<Callbacks>, notices: Map<string, (text: string) => void>): Asker['openEmbedder'] {
  return async (choice, { onNotice }) => {
    const { model } = choice;
    if (onNotice) notices.set(model, onNotice);
    if (!choice.remote) {
      if (!isDownloaded(model)) await peer.call('openEmbedder', choice);
      return openEmbedder(choice, { signal: AbortSignal.abort() });
    }
    const { concurrency } = await peer.call('openEmbedder', choice);
    const embed = async (texts: string[], use?: 'query') =>
      (await peer.call('embed', { model, texts, use })).map((values) => Float32Array.from(values));
    return { id: model, concurrency, embed };
  };
}

/** Serves one connection. Each step of the handshake opens the next functions to it. */
export function serveConnection(socket: Socket, { record, status, stop, admit }: Host): void {
  const notices = new Map<string, (text: string) => void>();
  const membership: Membership = {
    join({ build, client, variables }) {
      if (build !== currentBuild()) return void socket.destroy();
      socket.once('close', admit(client));
      Object.assign(served, queriesOn(record.root, { ...variables, openEmbedder: embedderThrough(peer, notices) }));
    },
    ping() {},
    hearNotice: (model, text) => notices.get(model)?.(text),
  };
  const served: Pick<Control, 'greet'> = {
    greet(key) {
      if (!tokensMatch(key, record.key)) throw new Error('The key is wrong.');
      Object.assign(served, membership, { status, stop });
      return record.proof;
    },
  };
  const peer = connectPeer<Callbacks>(portOf(socket), served);
  socket.on('error', () => {}).on('close', () => peer.close(new Error('The client has gone.')));
}
