import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { timeoutOf, withDeadline } from '@/platform/processes/deadline';
import { withLock } from '@/platform/storage/process-lock';
import { excerpt } from '@/platform/text/excerpt';
import { waitUntil } from '../../host/wait-until';
import { checkedRoute, targetOf } from './address-guard';
import { Browser, browserFailed, isSandboxed } from './browser';
import { connectionError } from './download';
import { findBrowser, NO_BROWSER } from './find-browser';
import { GuardProxy, targetName } from './guard-proxy';

const MAX_PAGE_HEIGHT = 10_000;
/** How long a loaded page may go on fetching its data. */
const SETTLE_MS = 3000;
/** The share of the time that loading may take. The rest is for drawing what there is. */
const LOADING_SHARE = 0.7;
const MAX_MESSAGES = 20;

export interface ShotRequest {
  url: URL;
  width: number;
  height: number;
  fullPage: boolean;
  seconds: number;
}

interface Frame {
  id: string;
  loaderId: string;
  url: string;
  unreachableUrl?: string;
}

/** Follows the main frame, through any redirects by script. */
function watchPage({ events }: Browser, frameId: string) {
  const page = {
    frame: undefined as Frame | undefined,
    reached: new Set<string>(),
    status: 0,
    messages: [] as string[],
  };
  const log = (text: string) => page.messages.length < MAX_MESSAGES && page.messages.push(excerpt(text, 300));
  events.on('Page.frameNavigated', ({ frame }) => {
    if (frame.id === frameId && frame.url !== 'about:blank') Object.assign(page, { frame, reached: new Set() });
  });
  events.on('Page.lifecycleEvent', (event) => event.loaderId === page.frame?.loaderId && page.reached.add(event.name));
  events.on('Network.responseReceived', (event) => {
    if (event.type === 'Document' && event.frameId === frameId) page.status = event.response.status;
  });
  events.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) =>
    log(exception?.description ?? text),
  );
  events.on(
    'Runtime.consoleAPICalled',
    ({ type, args }: { type: string; args: { value?: unknown; description?: string }[] }) =>
      log(`${type}: ${args.map(({ value, description }) => description ?? value).join(' ')}`),
  );
  return page;
}

async function openTab(browser: Browser, proxy: GuardProxy, { width, height }: ShotRequest, debug: boolean) {
  const network = { proxyServer: await proxy.start(), proxyBypassList: '<-loopback>' };
  const context = await browser.send<object>('Target.createBrowserContext', network);
  await browser.send('Browser.setDownloadBehavior', { behavior: 'deny', ...context });
  const { targetId } = await browser.send<{ targetId: string }>('Target.createTarget', {
    url: 'about:blank',
    ...context,
  });
  const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true });
  const send = <Result>(method: string, params?: object) => browser.send<Result>(method, params, sessionId);
  browser.events.on('Page.javascriptDialogOpening', () =>
    send('Page.handleJavaScriptDialog', { accept: false }).catch(() => {}),
  );
  await Promise.all([
    send('Page.enable'),
    send('Page.setLifecycleEventsEnabled', { enabled: true }),
    send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
    send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false }),
    debug && send('Runtime.enable'),
  ]);
  return { send, page: watchPage(browser, targetId) };
}

async function shoot(browser: Browser, proxy: GuardProxy, request: ShotRequest, debug: boolean, signal: AbortSignal) {
  const loadingEnds = performance.now() + request.seconds * 1000 * LOADING_SHARE;
  const { send, page } = await openTab(browser, proxy, request, debug);
  const { errorText } = await send<{ errorText?: string }>('Page.navigate', { url: request.url.href });
  if (errorText === 'net::ERR_ABORTED') {
    throw new DeckhandError(
      'no_screenshot',
      `${request.url} is a download or an empty answer, not a page.`,
      'Give the URL of a page.',
    );
  }
  const hasFailed = (): boolean => page.frame?.unreachableUrl !== undefined;
  const reach = (event: string, waitMs: number): Promise<boolean> =>
    waitUntil(
      () => hasFailed() || page.reached.has(event),
      Boolean,
      signal,
      Math.min(waitMs, loadingEnds - performance.now()),
    );
  const loaded = await reach('load', Infinity);
  await reach('networkIdle', SETTLE_MS);
  if (hasFailed() || errorText) {
    const url = new URL(page.frame?.unreachableUrl ?? request.url);
    throw (
      proxy.failures.get(targetName(targetOf(url))) ?? connectionError(errorText ?? 'the page did not load', url.host)
    );
  }

  const { cssContentSize } = await send<{ cssContentSize: { height: number } }>('Page.getLayoutMetrics');
  const pageHeight = Math.ceil(cssContentSize.height);
  const clip = { x: 0, y: 0, width: request.width, height: Math.min(pageHeight, MAX_PAGE_HEIGHT), scale: 1 };
  const { data } = await send<{ data: string }>(
    'Page.captureScreenshot',
    request.fullPage ? { clip, captureBeyondViewport: true } : {},
  );
  const warnings = [
    !loaded && 'The page was still loading.',
    request.fullPage && pageHeight > MAX_PAGE_HEIGHT && `Only the top ${MAX_PAGE_HEIGHT} pixels were captured.`,
    !isSandboxed && 'The browser ran without its sandbox, because the server runs as root.',
    ...[...proxy.failures.values()].slice(0, MAX_MESSAGES).map(({ message, action }) => `${message} ${action}`),
  ];
  return {
    png: Buffer.from(data, 'base64'),
    final_url: excerpt(page.frame?.url ?? request.url.href, 2000),
    http_status: page.status,
    page_height: pageHeight,
    timed_out: !loaded,
    warnings: warnings.filter(Boolean),
    ...(debug && { console: page.messages }),
  };
}

export async function takeScreenshot(request: ShotRequest, debug: boolean, signal: AbortSignal) {
  const { url, seconds } = request;
  const { allowedOrigins } = readSettings().web;
  const deadline = {
    seconds,
    signal,
    late: timeoutOf(`The screenshot of ${url.host}`, 'Raise timeout_seconds, or try a lighter page.'),
  };
  // The proxy is the guard. This only spares starting a browser for a URL that it would refuse.
  await withDeadline(deadline, () =>
    checkedRoute(targetOf(url), { allowedOrigins }).catch((error: unknown) =>
      Promise.reject(connectionError(error, url.host)),
    ),
  );
  const program = findBrowser();
  if (!program) throw new DeckhandError('browser_not_found', 'No Chrome, Edge or Chromium was found.', NO_BROWSER);

  async function inBrowser(browser: Browser) {
    const proxy = new GuardProxy(allowedOrigins);
    const crashed = new Promise<never>((_, reject) => {
      browser.events.once('Inspector.targetCrashed', () => reject(browserFailed('the page crashed.')));
    });
    try {
      return await withDeadline(deadline, (ending) =>
        Promise.race([shoot(browser, proxy, request, debug, ending), proxy.overrun, crashed]),
      );
    } finally {
      proxy.close();
      await browser.close();
    }
  }
  // A browser takes hundreds of megabytes, so all agents share one turn.
  return withLock('browser', () => inBrowser(new Browser(program)), signal);
}
