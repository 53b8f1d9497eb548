import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { protocol } from 'electron';
import { lookup } from 'mrmime';
import { CONTENT_SECURITY_POLICY } from '@shared/content-security-policy';
import { isInside } from '@/platform/files/paths';
import { currentRuntime } from '@/platform/processes/runtime';

const SCHEME = 'deckhand';
export const APP_URL = `${SCHEME}://app/`;

/** Must run before the app is ready. */
export function declareAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

async function rendererFile(url: string): Promise<Response> {
  const { renderer } = currentRuntime();
  const { pathname } = new URL(url);
  const file = join(renderer, pathname === '/' ? 'index.html' : decodeURIComponent(pathname));
  if (!url.startsWith(APP_URL) || !isInside(renderer, file)) throw new Error('Outside the renderer bundle');
  const headers = { 'Content-Type': lookup(file) ?? 'text/plain', 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
  return new Response(await readFile(file), { headers });
}

export function serveRenderer(): void {
  protocol.handle(SCHEME, ({ url }) => rendererFile(url).catch(() => new Response(null, { status: 404 })));
}
