import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { DeckhandError } from '@shared/errors';
import { childEnvironment, describeExit, hasExited } from '@/platform/processes/children';
import { sendSignal } from '@/platform/processes/process-tree';
import { withPipes } from '@/platform/processes/start-failure';
import { recordSplitter } from '@/platform/text/strings';
import { NO_BROWSER } from './find-browser';

const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--hide-scrollbars',
  '--mute-audio',
  '--block-new-web-contents',
  '--js-flags=--max-old-space-size=512',
  '--disable-dev-shm-usage',
  '--password-store=basic',
  '--use-mock-keychain',
  '--disable-extensions',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-component-update',
  '--disable-background-networking',
  '--disable-features=AutofillServerCommunication,MediaRouter,OptimizationHints,Translate,WebRtcHideLocalIpsWithMdns',
  // The browser resolves no name, and its own traffic goes to a proxy that does not exist. Only the page gets a real one.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=socks5://nowhere.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  // UDP would go round the proxy.
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium refuses to start its sandbox as root. */
export const isSandboxed = process.getuid?.() !== 0;

const REMOVAL = { recursive: true, force: true, maxRetries: 10 };

/** On Linux the browser puts a socket in its temporary folder, and aborts if that path is over 107 bytes. */
const shortTemporaryFolder = (): string =>
  process.platform === 'linux' && Buffer.byteLength(tmpdir()) > 40 ? '/tmp' : tmpdir();

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export function browserFailed(cause: string, action = 'Try again, or try a lighter page.'): DeckhandError {
  return new DeckhandError('process_failed', `The browser failed: ${cause}`, action);
}

/** A headless browser with an empty profile, driven over the DevTools pipe. It exits by itself if that closes. */
export class Browser {
  /** Emits DevTools events by their method name. */
  readonly events = new EventEmitter();
  /** Rejects when the browser has gone. */
  private readonly gone: Promise<never>;
  private readonly profile = mkdtempSync(join(shortTemporaryFolder(), 'deckhand-'));
  private readonly child: ChildProcess;
  private readonly commands: Writable;
  private lastId = 0;

  constructor(program: string) {
    this.child = spawn(
      program,
      [...FLAGS, `--user-data-dir=${this.profile}`, ...(isSandboxed ? [] : ['--no-sandbox'])],
      {
        cwd: tmpdir(),
        env: { ...childEnvironment(), TMPDIR: this.profile },
        stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
        detached: process.platform !== 'win32',
        windowsHide: true,
      },
    );
    const [, , log, commands, replies] = withPipes(this.child).stdio as [null, null, Readable, Writable, Readable];
    this.commands = commands.on('error', () => {});
    let lastLog = '';
    log.on('data', (chunk) => (lastLog = `${lastLog}${chunk}`.slice(-500)));
    this.gone = new Promise((_, reject) => {
      this.child.on('error', ({ message }) => reject(browserFailed(message, NO_BROWSER)));
      this.child.on('exit', () =>
        reject(browserFailed(`it ${describeExit(this.child)}. ${lastLog.trim()}`, NO_BROWSER)),
      );
    });
    this.gone.catch(() => {});
    this.readMessages(replies);
    process.once('exit', this.discardAtExit);
  }

  private readMessages(replies: Readable): void {
    const split = recordSplitter('\0');
    replies.setEncoding('utf8').on('error', () => {});
    replies.on('data', (chunk: string) => {
      for (const text of split(chunk)) {
        const message: Message = JSON.parse(text);
        this.events.emit(message.method ?? `reply ${message.id}`, message.method ? message.params : message);
      }
    });
  }

  async send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = (this.lastId += 1);
    const reply = new Promise<Message>((resolve) => this.events.once(`reply ${id}`, resolve));
    this.commands.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await Promise.race([reply, this.gone]);
    if (error) throw browserFailed(error.message);
    return result as Result;
  }

  private kill(): void {
    const { pid } = this.child;
    if (pid !== undefined && !hasExited(this.child)) sendSignal(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  }

  private readonly discardAtExit = (): void => {
    this.kill();
    rmSync(this.profile, REMOVAL);
  };

  async close(): Promise<void> {
    this.kill();
    await this.gone.catch(() => {});
    for (const stream of this.child.stdio) stream?.destroy();
    await rm(this.profile, REMOVAL).finally(() => process.off('exit', this.discardAtExit));
  }
}
