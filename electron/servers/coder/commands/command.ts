import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type Leader, sendSignal } from '@/platform/processes/process-tree';
import { endCommands, guardedEnvironment, guardLeader, informReaper } from '@/platform/processes/reaper';
import { withPipes } from '@/platform/processes/start-failure';
import { OutputLog } from './output-log';
import type { Invocation } from './programs';

/** How long output may still arrive after the exit, when something else holds the pipes open. */
const LATE_OUTPUT_MS = 100;
const GROUP_POLL_MS = 500;
const isWindows = process.platform === 'win32';

export const STREAMS = ['stdout', 'stderr'] as const;

export interface CommandSpec extends Invocation {
  /** How it is shown to agents and people. */
  line: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A started program and all that it starts in turn. */
export class Command {
  readonly stdout: OutputLog;
  readonly stderr: OutputLog;
  /** How far each stream has been shown. */
  readonly shown = { stdout: 0, stderr: 0 };
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves when the first process has exited and its output is in. */
  readonly exited: Promise<void>;
  /** `left_children`: the first process has exited, and others that it started still run. */
  state: 'running' | 'left_children' | 'exited' | 'stopped' = 'running';
  exitCode: number | undefined;
  timedOut = false;
  /** Whether its first process was ended by us. */
  wasStopped = false;
  private readonly startedAt = performance.now();
  private exitedAt: number | undefined;
  private leader: Leader | undefined;
  private readonly unguard: (() => void) | undefined;
  private stopping: Promise<void> | undefined;

  constructor(
    readonly id: number,
    readonly spec: CommandSpec,
    private readonly label: string,
    isMasked = false,
  ) {
    this.stdout = new OutputLog(isMasked);
    this.stderr = new OutputLog(isMasked);
    const env = guardedEnvironment(spec.env, label);
    const before = Date.now();
    this.child = withPipes(
      spawn(spec.file, spec.args, {
        cwd: spec.cwd,
        env,
        // A session of its own: one group to signal, and no terminal to prompt on. On Windows it would open a window.
        detached: !isWindows,
        windowsHide: true,
        windowsVerbatimArguments: spec.verbatim,
      }),
    );
    if (this.child.pid !== undefined) {
      this.leader = { pid: this.child.pid, spawnedBetween: [before, Date.now()] };
      this.unguard = guardLeader(this.leader);
    }
    // A program may end without reading its input.
    this.child.stdin.on('error', () => {});
    for (const name of STREAMS) {
      this.child[name].on('data', (chunk: Buffer) => this[name].append(chunk));
      this.child[name].on('close', () => (this[name].ended = true));
    }
    this.exited = this.watch();
  }

  get isActive(): boolean {
    return this.state === 'running' || this.state === 'left_children';
  }

  get durationMs(): number {
    return Math.round((this.exitedAt ?? performance.now()) - this.startedAt);
  }

  private async watch(): Promise<void> {
    const closed = new Promise((resolve) => this.child.once('close', resolve));
    this.exitCode = await new Promise<number>((resolve) => {
      this.child.once('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
      this.child.on('error', (error) => {
        this.stderr.append(Buffer.from(`${error.message}\n`));
        resolve(127);
      });
    });
    this.exitedAt = performance.now();
    if (this.leader && isWindows) {
      this.leader.exitedAt = Date.now();
      informReaper();
    }
    // The extra turn reads what came in while this process was too busy to look.
    await Promise.race([closed, sleep(LATE_OUTPUT_MS).then(() => nextTurn())]);
    void this.watchChildren();
  }

  private async watchChildren(): Promise<void> {
    const groupLives = (): boolean => !isWindows && this.leader !== undefined && sendSignal(-this.leader.pid, 0);
    while (this.isActive) {
      const hasGroup = groupLives();
      // Once the group is empty its id may be given to a stranger.
      if (!hasGroup && !isWindows) this.release();
      this.state = hasGroup || !this.stdout.ended || !this.stderr.ended ? 'left_children' : 'exited';
      if (this.isActive) await sleep(GROUP_POLL_MS, undefined, { ref: false });
    }
  }

  /** Stops looking for its processes by the first one's id. */
  release(): void {
    this.leader = undefined;
    this.unguard?.();
  }

  /** Ends every process of the command. */
  stop(): Promise<void> {
    return (this.stopping ??= this.endProcesses());
  }

  private async endProcesses(): Promise<void> {
    const wasActive = this.isActive;
    this.wasStopped = this.exitCode === undefined;
    await endCommands(this.label, this.leader);
    this.child.kill('SIGKILL');
    // A process that runs as another user cannot be ended, and must not hold the call for ever.
    await Promise.race([this.exited, sleep(2000, undefined, { ref: false })]);
    this.release();
    for (const name of ['stdin', ...STREAMS] as const) this.child[name].destroy();
    if (wasActive) this.state = 'stopped';
  }

  stopAfter(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.timedOut = true;
        resolve(this.stop());
      }, timeoutMs);
      void this.exited.then(() => {
        clearTimeout(timer);
        resolve(this.stopping);
      });
    });
  }

  discardOutput(): void {
    for (const name of STREAMS) this[name].discard();
  }
}
