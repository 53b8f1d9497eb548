import type { Socket } from 'node:net';
import type { EngineClient, EngineStatus } from '@shared/engine-status';
import type { AskerVariables } from '@/code-index/asker';
import type { EmbedderChoice } from '@/models/embeddings/choose';
import type { Port } from '@/platform/processes/rpc';
import { recordSplitter } from '@/platform/text/strings';

/**
 * What every engine answers. The panel also asks those of other builds, so this part never changes,
 * and nothing in it touches a workspace.
 */
export interface Control {
  /** Comes first. The caller gives the record's `key`, and must get its `proof`. */
  greet(key: string): string;
  status(): Pick<EngineStatus, 'mebibytes' | 'files' | 'indexing' | 'clients'>;
  stop(): void;
}

export interface Joining {
  build: string;
  client: EngineClient;
  variables: AskerVariables;
}

export interface Membership {
  /** Makes the connection a user of the engine, which may then ask its queries. */
  join(joining: Joining): void;
  ping(): void;
  hearNotice(model: string, text: string): void;
}

/** What an engine asks of a client's server, so that keys and the network stay with that server. */
export interface Callbacks {
  /** Gets a provider's key, or downloads a local model into the data folder. */
  openEmbedder(choice: EmbedderChoice): Promise<{ concurrency: number }>;
  embed(request: { model: string; texts: string[]; use: 'query' | undefined }): Promise<number[][]>;
}

/** One line of JSON for each message. */
export function portOf(socket: Socket): Port {
  return {
    post(message) {
      // The messages of one turn leave together, which lets the other side send a provider many texts at once.
      if (!socket.writableCorked) {
        socket.cork();
        process.nextTick(() => socket.uncork());
      }
      socket.write(`${JSON.stringify(message)}\n`);
    },
    listen(receive) {
      const split = recordSplitter('\n');
      const read = async (line: string) => receive(JSON.parse(line));
      socket.setEncoding('utf8').on('data', (text: string) => {
        for (const line of split(text)) read(line).catch(() => socket.destroy());
      });
    },
  };
}
