import type { Payload } from '../common/hooks-description';
import { HOOK_EVENTS, type HookEvent, RECORD_ONLY } from '../common/launch';
import { type HookCall, readsEntry, understand } from './hook-call';
import { logProblem } from './log';
import { isRepeat } from './repeats';
import { sessionEvent } from './session-event';

/** Each gives the text for the agent, if there is any. A hook loads the code of its own event only. */
const HANDLERS: Partial<Record<HookEvent, (call: HookCall) => Promise<string | undefined>>> = {
  'session-start': async (call) => (await import('./session-start')).sessionStart(call),
  stop: async (call) => (call.mustNotAsk ? undefined : (await import('./stop')).stop(call)),
};

const isEvent = (name: string): name is HookEvent => HOOK_EVENTS.some((event) => event === name);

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

async function tell(call: HookCall, event: HookEvent, payload: Payload): Promise<void> {
  const told = sessionEvent(call, event, payload);
  if (told && !(await isRepeat(call, event, payload))) await (await import('./record')).record(told);
}

async function answerFor(call: HookCall, event: HookEvent): Promise<object | undefined> {
  const answers = call.senders.flatMap(({ hooks }) => hooks?.events[event]?.answer ?? []);
  if (answers.length === 0 || call.isSubagent) return undefined;
  const isRunByStrangers = !call.isFromHandoff && !readsEntry(call, call.client);
  if (isRunByStrangers && (await import('./strangers')).lackOurTools(call)) return undefined;
  const text = await HANDLERS[event]?.(call);
  return text ? Object.assign({}, ...answers.map((answer) => answer(text))) : undefined;
}

/** Prints at most one JSON object and never fails: to a client, another exit status means "block" or an error. */
export async function runHook(client = '', event = '', flag = ''): Promise<void> {
  try {
    if (!isEvent(event)) throw new Error(`Usage: hook CLIENT ${HOOK_EVENTS.join('|')} [${RECORD_ONLY}]`);
    const payload = await readPayload();
    const call = understand(client, payload);
    await tell(call, event, payload).catch(logProblem);
    const answer = flag === RECORD_ONLY ? undefined : await answerFor(call, event);
    const isExpected = call.runner.hooks?.needsAnswer && !HANDLERS[event];
    if (answer || isExpected) process.stdout.on('error', logProblem).write(`${asciiJson(answer ?? {})}\n`);
  } catch (error) {
    logProblem(error);
  }
}
