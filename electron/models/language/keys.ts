import { DeckhandError } from '@shared/errors';
import { PROVIDERS, type ProviderId } from '@shared/model-providers';
import { type Keychain, osKeychain } from '@/platform/secrets/keychain';

export interface KeyOwner {
  provider: ProviderId;
  baseUrl: string;
  apiKeyEnv?: string | undefined;
}

/** Keys are filed by address, so a stored key goes only to the server it was stored for. */
export const keyAccount = (baseUrl: string): string => `model-key:${new URL(baseUrl).origin}`;

export function keyVariables({ provider, apiKeyEnv }: KeyOwner): string[] {
  return apiKeyEnv ? [apiKeyEnv] : (PROVIDERS[provider].keyVariables ?? []);
}

/** Trims a pasted key. `fetch` would refuse any other character with an error that quotes the key. */
export function cleanKey(text: string): string {
  const key = text.trim();
  if (/^[!-~]{1,8192}$/.test(key)) return key;
  throw new DeckhandError(
    'PROVIDER_INVALID_KEY',
    'The key is empty, or holds spaces or characters that no key has.',
    'Copy it again.',
  );
}

export async function findKey(
  owner: KeyOwner,
  keychain: Keychain = osKeychain,
): Promise<{ key: string; source: string } | undefined> {
  const variables = keyVariables(owner);
  if (variables.length === 0) return undefined;
  const variable = variables.find((name) => process.env[name]);
  if (variable) return { key: cleanKey(process.env[variable] ?? ''), source: variable };
  const key = await keychain.get(keyAccount(owner.baseUrl)).catch(() => null);
  return key ? { key, source: 'keychain' } : undefined;
}

export async function requireKey(owner: KeyOwner, keychain?: Keychain): Promise<string | undefined> {
  const found = await findKey(owner, keychain);
  const { label, keyOptional } = PROVIDERS[owner.provider];
  const [variable] = keyVariables(owner);
  if (found || !variable || (keyOptional && !owner.apiKeyEnv)) return found?.key;
  throw new DeckhandError(
    'PROVIDER_NO_API_KEY',
    `No key for ${label} is in ${variable} or in an unlocked keychain.`,
    `Store one in the panel's Settings or with \`deckhand model key ${owner.provider}\`, or set ${variable}.`,
  );
}
