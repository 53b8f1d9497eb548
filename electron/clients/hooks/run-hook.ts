import { sessionStart, stop } from './events';
import { type Payload, strangersRunning, understand } from './formats';
import { logProblem } from './log';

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
    if (event !== 'session-start' && event !== 'stop') throw new Error('Usage: hook CLIENT session-start|stop');
    const payload = await readPayload();
    const [call, strangers] = [understand(client, payload), strangersRunning(client, payload)];
    if (strangers && (await import('./strangers')).lackOurTools(strangers, client, call.folders)) return;
    const answer = await (event === 'stop' ? stop(call) : sessionStart(call, client));
    if (answer) process.stdout.on('error', logProblem).write(`${asciiJson(answer)}\n`);
  } catch (error) {
    logProblem(error);
  }
}
