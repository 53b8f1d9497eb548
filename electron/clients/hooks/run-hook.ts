import type { Payload } from '../common/hooks-description';
import type { HookEvent } from '../common/launch';
import { type HookCall, readsEntry, understand } from './hook-call';
import { logProblem } from './log';

/** Each gives the text for the agent, if there is any. A hook loads the code of its own event only. */
const HANDLERS: Record<HookEvent, (call: HookCall) => Promise<string | undefined>> = {
  'session-start': async (call) => (await import('./session-start')).sessionStart(call),
  stop: async (call) => (call.mustNotAsk ? undefined : (await import('./stop')).stop(call)),
};

const isEvent = (name: string): name is HookEvent => Object.hasOwn(HANDLERS, name);

/** For a client that never closes our stdin. */
const INPUT_WAIT_MS = 2000;

async function readPayload(): Promise<Payload> {
  const chunks: Buffer[] = [];
  await new Promise((resolve) => {
    setTimeout(resolve, INPUT_WAIT_MS).unref();
    process.stdin.on('data', (chunk: Buffer) => chunks.push(chunk));
    process.stdin.on('end', resolve).on('error', resolve);
  });
  process.stdin.destroy();
  try {
    // `trim` also drops the BOM that PowerShell sends.
    return { ...JSON.parse(Buffer.concat(chunks).toString().trim() || '{}') };
  } catch {
    // The parser's own message would quote the conversation into the log.
    throw new Error('The input is not JSON.');
  }
}

/** PowerShell may pass the answer through the console's code page. */
const asciiJson = (value: object): string =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Prints at most one JSON object and never fails: to a client, another exit status means "block" or an error. */
export async function runHook(client = '', event = ''): Promise<void> {
  try {
    if (!isEvent(event)) throw new Error(`Usage: hook CLIENT ${Object.keys(HANDLERS).join('|')}`);
    const call = understand(client, await readPayload());
    const isRunByStrangers = !call.isFromHandoff && !readsEntry(call, client);
    if (isRunByStrangers && (await import('./strangers')).lackOurTools(call)) return;
    const text = await HANDLERS[event](call);
    if (!text) return;
    const answer = Object.assign({}, ...call.senders.map(({ hooks }) => hooks?.events[event]?.answer(text)));
    process.stdout.on('error', logProblem).write(`${asciiJson(answer)}\n`);
  } catch (error) {
    logProblem(error);
  }
}
