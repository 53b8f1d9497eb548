import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, type Socket } from 'node:net';
import { pipeline, type Transform } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { VERSION } from '@shared/version';
import { parseWebUrl } from '@/platform/net/web-settings';
import { timeoutOf, withDeadline } from '@/platform/processes/deadline';
import { checkedConnection, type Permission, targetOf } from './address-guard';

const MAX_BYTES = 10 * 1024 * 1024;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export interface WebRequest extends Permission {
  url: URL;
  accept: string;
  seconds: number;
  /** Sent to the origin of `url` only, since they may hold a key. */
  headers?: Record<string, string>;
  /** Makes the request a POST. */
  form?: URLSearchParams;
  /** Throws to refuse an answer before its body is read. */
  check?(head: Head): void;
}

export interface Head {
  url: URL;
  status: number;
  /** In lower case and without parameters; empty if the server gave none. */
  mediaType: string;
  charset?: string;
}

export interface Download extends Head {
  body: Buffer;
}

function secured(socket: Socket, { hostname }: URL): Socket {
  const host = hostname.replace(/^\[|\]$/g, '');
  return connectTls({ socket, host, servername: isIP(host) ? undefined : host });
}

async function send(url: URL, request: WebRequest, form: URLSearchParams | undefined, signal: AbortSignal) {
  const isFirstOrigin = url.origin === request.url.origin;
  const permission = { ...request, isBuiltIn: isFirstOrigin && request.isBuiltIn };
  const socket = await checkedConnection(targetOf(url), permission, signal);
  const headers = {
    'User-Agent': `Mozilla/5.0 (compatible; Deckhand/${VERSION})`,
    Accept: request.accept,
    'Accept-Encoding': 'gzip, br',
    ...(form && { 'Content-Type': 'application/x-www-form-urlencoded' }),
    ...(isFirstOrigin && request.headers),
  };
  const isSecure = url.protocol === 'https:';
  // No agent: a kept connection, or one that it made itself, would go round the check.
  const createConnection = () => (isSecure ? secured(socket, url) : socket);
  const options = {
    method: form ? 'POST' : 'GET',
    headers,
    signal,
    createConnection,
    defaultPort: isSecure ? 443 : 80,
  };
  return new Promise<IncomingMessage>((resolve, reject) => {
    (isSecure ? httpsRequest : httpRequest)(url, options, resolve)
      .on('error', reject)
      .on('close', () => reject(new Error('the connection closed with no answer')))
      .end(form?.toString());
  });
}

async function readBody(response: IncomingMessage, url: URL): Promise<Buffer> {
  const coding = response.headers['content-encoding']?.toLowerCase() ?? 'identity';
  const decompressor = DECOMPRESSORS.get(coding);
  if (!decompressor && coding !== 'identity')
    throw new Error(`it is compressed with ${coding}, which was not asked for`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of decompressor ? pipeline(response, decompressor(), () => {}) : response) {
    if ((size += chunk.length) > MAX_BYTES) {
      throw new DeckhandError(
        'page_too_large',
        `${url} is over ${MAX_BYTES / 2 ** 20} MiB.`,
        'Look for a smaller page, such as one chapter.',
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function follow(request: WebRequest, signal: AbortSignal): Promise<Download> {
  let { url, form } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    const response = await send(url, request, form, signal);
    try {
      const status = response.statusCode ?? 0;
      const { location, 'content-type': type = '' } = response.headers;
      if (location && REDIRECTS.includes(status)) {
        // Node reads header bytes as Latin-1, and servers send UTF-8.
        url = parseWebUrl(Buffer.from(location, 'latin1').toString(), url);
        if (status < 307) form = undefined;
        continue;
      }
      const mediaType = type.replace(/;.*/, '').trim().toLowerCase();
      const head = { url, status, mediaType, charset: /charset="?([\w:.-]+)/i.exec(type)?.[1] };
      request.check?.(head);
      return { ...head, body: await readBody(response, url) };
    } finally {
      response.destroy();
    }
  }
  throw new DeckhandError(
    'too_many_redirects',
    `${request.url} redirects more than ${MAX_REDIRECTS} times.`,
    'The page may need a sign-in. Try another URL.',
  );
}

export function connectionError(error: unknown, host: string): DeckhandError {
  if (error instanceof DeckhandError) return error;
  const cause = messageOf(error) || systemCodeOf(error);
  return new DeckhandError(
    'network_error',
    `${host} could not be read: ${cause}.`,
    'Check the URL and that the server is up, then try again.',
  );
}

/** One request, with the address guard at every hop and a limit on its time and unpacked size. */
export function download(request: WebRequest, signal: AbortSignal): Promise<Download> {
  const { seconds, url } = request;
  const deadline = {
    seconds,
    signal,
    late: timeoutOf(`The request to ${url.host}`, 'Try again later, or try another URL.'),
  };
  return withDeadline(deadline, (ending) =>
    follow(request, ending).catch((error: unknown) => Promise.reject(connectionError(error, url.host))),
  );
}
