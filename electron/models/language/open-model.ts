import { DeckhandError, describeError } from '@shared/errors';
import { lazy } from '@shared/lazy';
import type { ModelChoice } from '@shared/model-choice';
import { PROVIDERS, type ProviderId } from '@shared/model-providers';
import type { Keychain } from '@/platform/secrets/keychain';
import { apiAddress, deploymentIn } from './address';
import { chooseModel, type RawChoice } from './choice';
import { cleanKey, requireKey } from './keys';
import type { Endpoint, LanguageModel, Sampler } from './types';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_REPLY_TOKENS = 8000;
const HOW_TO_CHOOSE = "Choose one in the panel's Settings, or with `deckhand model use PROVIDER`.";

export interface ModelOptions {
  /** Given when the MCP client offers sampling, which then serves if nothing else is chosen. */
  sampler?: Sampler | undefined;
  keychain?: Keychain | undefined;
  /** Used in place of the stored key, to try one before it is stored. */
  typedKey?: string | undefined;
}

function describeModel(provider: ProviderId, model: string, choice: ModelChoice): Omit<LanguageModel, 'ask'> {
  const contextTokens = choice.contextTokens ?? PROVIDERS[provider].contextTokens;
  const replyTokens = Math.min(MAX_REPLY_TOKENS, Math.floor(contextTokens / 4));
  return { provider, model, label: `${provider}/${model}`, contextTokens, replyTokens };
}

function httpModel(choice: ModelChoice, key: (owner: Endpoint) => Promise<string | undefined>): LanguageModel {
  const { provider = 'custom', timeout = DEFAULT_TIMEOUT_MS } = choice;
  const model = choice.model ?? deploymentIn(choice.baseUrl) ?? PROVIDERS[provider].defaultModel;
  const baseUrl = apiAddress(provider, choice.baseUrl);
  if (!model) {
    throw new DeckhandError(
      provider === 'ollama' ? 'PROVIDER_OLLAMA_NO_MODEL' : 'PROVIDER_NO_MODEL',
      `The provider ${provider} has no default model.`,
      "Name one with --model, HANDOVER_MODEL or the panel's Settings.",
    );
  }
  const endpoint: Endpoint = { provider, model, baseUrl, timeoutMs: timeout, key: lazy(() => key(endpoint)) };
  const description = describeModel(provider, model, choice);
  return {
    ...description,
    baseUrl,
    ask: async (request) =>
      (await import('./ask-provider')).askProvider(endpoint, { maxOutputTokens: description.replyTokens, ...request }),
  };
}

function sampledModel(choice: ModelChoice, sampler: Sampler | undefined): LanguageModel {
  if (!sampler) {
    throw new DeckhandError(
      'PROVIDER_SAMPLING_UNAVAILABLE',
      "The chosen model is the MCP client's, and no client that offers sampling made this call.",
      `Call from such a client, or use another provider. ${HOW_TO_CHOOSE}`,
    );
  }
  const description = describeModel('sampling', choice.model ?? 'client', choice);
  return {
    ...description,
    ask: async (request) =>
      (await import('./ask-client')).askClient(sampler, choice.model, {
        maxOutputTokens: description.replyTokens,
        ...request,
      }),
  };
}

/** The model that `choice` names. Nothing is contacted, and no key is read, until it is asked. */
export async function modelOf(choice: ModelChoice, options: ModelOptions = {}): Promise<LanguageModel> {
  const { sampler, keychain, typedKey } = options;
  const { provider = sampler ? 'sampling' : 'none', apiKeyEnv } = choice;
  if (provider === 'none')
    throw new DeckhandError('PROVIDER_NOT_CHOSEN', 'No language model is chosen.', HOW_TO_CHOOSE);
  if (provider === 'sampling') return sampledModel(choice, sampler);
  if (provider !== 'continue') {
    return httpModel(choice, async (owner) =>
      typedKey ? cleanKey(typedKey) : requireKey({ ...owner, apiKeyEnv }, keychain),
    );
  }
  const { choice: theirs, key } = (await import('./continue-config')).continueModel(choice.model);
  const { timeout, contextTokens = theirs.contextTokens } = choice;
  // Continue's entry decides the address, so only its own key may go there.
  return httpModel({ ...theirs, timeout, contextTokens }, async () => key && cleanKey(key));
}

/** The model for a workspace. Throws, saying how to choose one, if there is none. */
export async function openModel(
  root: string | undefined,
  options: ModelOptions & { flags?: RawChoice } = {},
): Promise<LanguageModel> {
  const { choice, refusal } = chooseModel(root, options.flags);
  return modelOf(choice, options).catch((error: unknown) => {
    throw refusal ?? error;
  });
}

/** For `get_capabilities` and the panel: which model would be asked, or what is missing. */
export function modelAvailability(
  root: string | undefined,
  options?: ModelOptions,
): Promise<{ available: boolean; note: string }> {
  return openModel(root, options).then(
    ({ label }) => ({ available: true, note: `Uses ${label}.` }),
    (error: unknown) => {
      const { message, action } = describeError(error);
      return { available: false, note: `${message} ${action}` };
    },
  );
}
