import { DeckhandError } from '@shared/errors';
import type { ModelChoice, ModelTest } from '@shared/model-choice';
import { PROVIDERS } from '@shared/model-providers';
import { updateSettings } from '@/platform/config/settings';
import { type Keychain, osKeychain, replaceSecret } from '@/platform/secrets/keychain';
import { apiAddress } from './address';
import { parseChoice, type RawChoice } from './choice';
import { cleanKey, findKey, keyAccount, type KeyOwner, keyVariables } from './keys';
import { modelOf } from './open-model';
import type { LanguageModel } from './types';

const TEST_TIMEOUT_MS = 60_000;

/** Saves the user's choice for every workspace, with its key if one is given: both or neither. `{}` clears it. */
export async function saveChoice(raw: RawChoice, key?: string): Promise<ModelChoice> {
  const choice = parseChoice(raw);
  if (choice.provider && choice.provider !== 'none' && choice.provider !== 'sampling') await modelOf(choice);
  const save = (): Promise<void> => updateSettings((settings) => void (settings.model = choice));
  await (key ? changeKey(choice, (account) => replaceSecret(osKeychain, account, cleanKey(key), save)) : save());
  return choice;
}

function keyOwner(raw: RawChoice): KeyOwner | undefined {
  const { provider = 'none', baseUrl, apiKeyEnv } = parseChoice(raw);
  return PROVIDERS[provider].keyVariables && { provider, baseUrl: apiAddress(provider, baseUrl), apiKeyEnv };
}

async function changeKey(choice: RawChoice, change: (account: string) => Promise<unknown>): Promise<void> {
  const owner = keyOwner(choice);
  if (!owner)
    throw new DeckhandError(
      'PROVIDER_INVALID_CHOICE',
      `The provider ${choice.provider ?? 'none'} takes no key.`,
      'Name a provider that does.',
    );
  await change(keyAccount(owner.baseUrl)).catch((error: unknown) => {
    if (!(error instanceof DeckhandError) || error.code !== 'KEYCHAIN_UNAVAILABLE') throw error;
    throw new DeckhandError(error.code, error.message, `${error.action} Or set the key in ${keyVariables(owner)[0]}.`);
  });
}

/** Stores the key for a choice's address in the keychain. */
export function storeKey(choice: RawChoice, key: string): Promise<void> {
  return changeKey(choice, (account) => osKeychain.set(account, cleanKey(key)));
}

export function removeKey(choice: RawChoice): Promise<void> {
  return changeKey(choice, (account) => osKeychain.delete(account));
}

/** `keychain`, or the name of the variable that holds the key. Undefined if there is no key. */
export async function keySource(choice: RawChoice, keychain?: Keychain): Promise<string | undefined> {
  const owner = keyOwner(choice);
  return owner && (await findKey(owner, keychain))?.source;
}

/** Sends a few words, and nothing from any project. */
export async function testModel(model: LanguageModel): Promise<ModelTest> {
  const startedAt = performance.now();
  const signal = AbortSignal.timeout(TEST_TIMEOUT_MS);
  const { text, usage } = await model
    .ask({ messages: [{ role: 'user', content: 'Reply with the word OK.' }], signal })
    .catch((error: unknown) => {
      if (!signal.aborted) throw error;
      throw new DeckhandError(
        'PROVIDER_TIMEOUT',
        `${model.label} did not reply in a minute.`,
        'Check the address, then try again.',
      );
    });
  return {
    model: model.label,
    reply: text.trim().slice(0, 200),
    durationMs: Math.round(performance.now() - startedAt),
    usage,
  };
}
