import type { ChildProcess } from 'node:child_process';
import { connectPeer, type Functions, type Peer, type Port } from './rpc';

/** Calls go in an envelope, so that the IPC channel can carry other messages too. */
function ipcPort(side: ChildProcess | NodeJS.Process): Port {
  return {
    // That the other side has died is reported by its exit, not by this write.
    post: (rpc) => void (side.connected && side.send?.({ rpc }, undefined, undefined, () => {})),
    listen: (receive) => side.on('message', (message: { rpc?: unknown }) => message.rpc && receive(message.rpc)),
  };
}

/** Calls what a child of `spawnProgram` gives to `serveParent`. Close the peer when the child has gone. */
export function connectChild<Api extends Functions<Api>>(child: ChildProcess): Peer<Api> {
  return connectPeer<Api>(ipcPort(child));
}

export function serveParent(functions: object): void {
  connectPeer(ipcPort(process), functions);
}
