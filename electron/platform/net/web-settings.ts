import { DeckhandError } from '@shared/errors';
import { readSettings, updateSettings } from '../config/settings';
import { osKeychain, replaceSecret } from '../secrets/keychain';

export const BRAVE_KEY_ACCOUNT = 'web-search:brave';

export type SearchChoice =
  | { engine: 'duckduckgo' }
  | { engine: 'searxng'; url: string }
  /** An empty key means the stored one. */
  | { engine: 'brave'; key: string };

/** An absolute HTTP or HTTPS URL with no password in it. */
export function parseWebUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  const isWeb = url?.protocol === 'http:' || url?.protocol === 'https:';
  if (isWeb && !url.username && !url.password) return url;
  throw new DeckhandError(
    'invalid_url',
    isWeb ? 'A URL with a user name or password is not opened.' : `${text.slice(0, 200)} is not an HTTP or HTTPS URL.`,
    'Give a full URL, such as https://example.com/docs.',
  );
}

function parseOrigin(text: string): string {
  const { origin, hostname, port } = parseWebUrl(text.includes('://') ? text : `http://${text}`);
  // `3000` parses as the address 0.0.11.184.
  if (!hostname.includes('*') && (port || !/^\d+$/.test(text))) return origin;
  throw new DeckhandError(
    'invalid_url',
    `${text} does not name one host.`,
    'Give an origin such as http://localhost:3000.',
  );
}

/** Lets the web tools reach one local origin. Returns it as stored. */
export async function allowOrigin(text: string): Promise<string> {
  const origin = parseOrigin(text);
  await updateSettings(({ web }) => (web.allowedOrigins = [...new Set([...web.allowedOrigins, origin])]));
  return origin;
}

export async function disallowOrigin(text: string): Promise<string> {
  const origin = parseOrigin(text);
  await updateSettings(({ web }) => {
    if (!web.allowedOrigins.includes(origin)) {
      throw new DeckhandError(
        'not_found',
        `${origin} is not an allowed origin.`,
        'Run `deckhand web status` to list them.',
      );
    }
    web.allowedOrigins = web.allowedOrigins.filter((allowed) => allowed !== origin);
  });
  return origin;
}

export function chosenEngine(): SearchChoice['engine'] {
  const { searxngUrl, useBrave } = readSettings().web;
  if (searxngUrl) return 'searxng';
  return useBrave ? 'brave' : 'duckduckgo';
}

function parseKey(text: string): string {
  if (/^[!-~]+$/.test(text.trim())) return text.trim();
  throw new DeckhandError('invalid_arguments', 'The key is empty, or holds spaces.', 'Paste only the key.');
}

export async function hasBraveKey(keychain = osKeychain): Promise<boolean> {
  return Boolean(await keychain.get(BRAVE_KEY_ACCOUNT));
}

export async function removeBraveKey(keychain = osKeychain): Promise<void> {
  await keychain.delete(BRAVE_KEY_ACCOUNT);
}

/** Choosing an engine loses neither the key nor the address of another. */
export async function chooseSearch(choice: SearchChoice, keychain = osKeychain): Promise<void> {
  const searxngUrl = choice.engine === 'searxng' ? parseWebUrl(choice.url).href : undefined;
  const save = (): Promise<void> =>
    updateSettings((settings) => {
      const { web } = settings;
      const formerSearxngUrl = searxngUrl ? undefined : (web.searxngUrl ?? web.formerSearxngUrl);
      settings.web = { ...web, searxngUrl, formerSearxngUrl, useBrave: choice.engine === 'brave' };
    });
  if (choice.engine !== 'brave' || (!choice.key.trim() && (await hasBraveKey(keychain)))) return save();
  return replaceSecret(keychain, BRAVE_KEY_ACCOUNT, parseKey(choice.key), save);
}
