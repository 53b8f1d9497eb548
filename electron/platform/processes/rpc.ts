import { createBirpc } from 'birpc';
import { fromReply, type Reply, toReply } from '@shared/reply';

/** Carries values, in order, to a thread or another process and back. */
export interface Port {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

// `never` admits every parameter list.
export type Functions<Api> = { [Name in keyof Api]: (...input: never[]) => unknown };

export interface Peer<Remote extends Functions<Remote>> {
  call<Name extends keyof Remote & string>(
    name: Name,
    ...input: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>>;
  /** Fails the calls that are under way, and all later ones. */
  close(reason: Error): void;
}

type Wire = { call(name: string, input: unknown[]): Promise<Reply<unknown>> };

/** Calls the other side's functions and lets it call `own`. A `DeckhandError` crosses whole. Callers set their own time limits. */
export function connectPeer<Remote extends Functions<Remote>>(port: Port, own: object = {}): Peer<Remote> {
  function serve(name: string, input: unknown[]): unknown {
    if (!Object.hasOwn(own, name)) throw new Error(`There is no function ${name}.`);
    return (own as Record<string, (...given: unknown[]) => unknown>)[name]?.(...input);
  }
  const rpc = createBirpc<Wire, Wire>(
    { call: (name, input) => toReply(() => serve(name, input)) },
    { post: (message) => port.post(message), on: (receive) => void port.listen(receive), timeout: -1 },
  );
  let closedBy: Error | undefined;
  return {
    async call(name, ...input) {
      if (closedBy) throw closedBy;
      return fromReply(await rpc.call(name, input)) as never;
    },
    close(reason) {
      rpc.$close((closedBy ??= reason));
    },
  };
}
