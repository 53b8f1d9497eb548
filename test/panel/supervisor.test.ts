import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { Supervisor } from '@/panel/children/supervisor';
import { isRunning } from '../support/processes';
import { onPosix } from '../support/systems';

const READY = "console.log('ready'); setInterval(() => {}, 1000);";

function supervise(script: string, policy = {}, command = process.execPath) {
  const defaults = { firstDelayMs: 10, maxCrashes: 3, stableAfterMs: 30_000, readyTimeoutMs: 20_000, stopStepMs: 200 };
  const supervisor = new Supervisor({ ...defaults, ...policy });
  const states: string[] = [];
  supervisor.on('status', () => states.push(supervisor.status.state));
  supervisor.start({
    spawn: () => spawn(command, ['-e', script], { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] }),
    connect: (child) => once(child.stdout!, 'data'),
  });
  onTestFinished(() => supervisor.stop());
  return { supervisor, states };
}

test('a killed child comes back', async () => {
  const { supervisor, states } = supervise(READY);
  await supervisor.ready();
  process.kill(supervisor.status.pid!, 'SIGKILL');
  await expect.poll(() => states).toEqual(['starting', 'running', 'restarting', 'starting', 'running']);
  expect(supervisor.status.restarts).toBe(1);
});

test('a child that keeps crashing ends in a crash loop that shows the cause', async () => {
  const { supervisor, states } = supervise("throw new TypeError('the disk is on fire')");
  await expect(supervisor.ready()).rejects.toThrow('exited with code 1: TypeError: the disk is on fire');
  expect(states).toEqual(['starting', 'restarting', 'starting', 'restarting', 'starting', 'crash-loop']);
});

test('a child that hangs is not called running, until it answers again', async () => {
  const beating = `${READY} setInterval(() => process.send({ type: 'heartbeat', mebibytes: 7 }), 20);`;
  const { supervisor } = supervise(beating, { silentAfterMs: 300 });
  await expect.poll(() => supervisor.status).toMatchObject({ state: 'running', mebibytes: 7 });
  const pid = supervisor.status.pid!;
  process.kill(pid, 'SIGSTOP');
  await expect.poll(() => supervisor.status.state).toBe('unresponsive');
  process.kill(pid, 'SIGCONT');
  await expect.poll(() => supervisor.status).toMatchObject({ state: 'running', pid });
});

test('a child that never answers is not called running', async () => {
  const { supervisor, states } = supervise('setInterval(() => {}, 1000)', { readyTimeoutMs: 100, maxCrashes: 1 });
  await expect(supervisor.ready()).rejects.toThrow('did not answer the handshake');
  expect(states).not.toContain('running');
});

test('a start that throws is retried and named, and the supervisor can still be stopped', async () => {
  const { supervisor, states } = supervise('', {}, 'not\0a name');
  await expect(supervisor.ready()).rejects.toThrow('could not be started');
  await supervisor.stop();
  expect(states).toEqual(['restarting', 'restarting', 'crash-loop', 'stopped']);
});

test('a program that cannot be started is named', async () => {
  await expect(supervise('', {}, '/no/such/node').supervisor.ready()).rejects.toThrow('/no/such/node');
});

test.runIf(onPosix)('a child that ignores stdin and SIGTERM is killed', async () => {
  const stubborn = `process.stdin.resume().on('end', () => console.error('stdin'));
    process.on('SIGTERM', () => console.error('term')); ${READY}`;
  const { supervisor, states } = supervise(stubborn, { stopStepMs: 700 });
  await supervisor.ready();
  const { pid } = supervisor.status;
  await supervisor.stop();
  expect(supervisor.log.lines.map(({ text }) => text)).toEqual(['stdin', 'term']);
  expect([isRunning(pid!), states.slice(-2)]).toEqual([false, ['stopping', 'stopped']]);
});

test('the log is bounded and masked', async () => {
  const flood = "console.error('x\\n'.repeat(50000) + 'y'.repeat(5e6) + '\\nAuthorization: Bearer abc123def456');";
  const { supervisor } = supervise(flood + READY);
  await expect.poll(() => supervisor.log.lines.at(-1)?.text).toBe('Authorization: Bearer [REDACTED]');
  expect([supervisor.log.lines.length, supervisor.log.lines.at(-2)!.text.length]).toEqual([1000, 2000]);
});
