import { DeckhandError, type Failure, failure } from './errors';

export type Reply<Result> = { ok: true; value: Result } | Failure;

/** Turns a result or a thrown error into data that survives IPC and HTTP. */
export async function toReply<Result>(work: () => Result | Promise<Result>): Promise<Reply<Result>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return failure(error);
  }
}

export function fromReply<Result>(reply: Reply<Result>): Result {
  if (reply.ok) return reply.value;
  throw DeckhandError.from(reply.error);
}
