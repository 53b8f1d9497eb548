import { DeckhandError } from '@shared/errors';
import { isLoopbackHost } from '@shared/http-options';
import type { ModelChoice } from '@shared/model-choice';
import { sha256 } from '../text/sha256';
import { embeddingChoice } from './model-config';
import { PROJECT_CONFIG_NAME, type ProjectConfig } from './project-config';
import { readSettings, updateSettings } from './settings';

export type RiskyKey = 'serve.http.host' | 'serve.http.auth.token' | 'provider' | 'embedding';

/** A value in a repository's config that takes effect only once the user has accepted it. */
export interface RiskyValue {
  key: RiskyKey;
  /** What it would do, without any secret. */
  consequence: string;
  value: unknown;
}

function destination({ provider, model, baseUrl, apiKeyEnv }: ModelChoice): string {
  const key = apiKeyEnv ? `the value of your variable ${apiKeyEnv}` : 'your key for it, if you have one';
  return `${provider ?? 'your provider'}${model ? ` (${model})` : ''}${baseUrl ? ` at ${baseUrl}` : ''}, with ${key}`;
}

export function riskyValues(config: ProjectConfig): RiskyValue[] {
  const {
    serve: { http },
    provider,
    model,
    baseUrl,
    apiKeyEnv,
  } = config;
  const values: RiskyValue[] = [];
  if (http.host !== undefined && !isLoopbackHost(http.host)) {
    const consequence = `opens the server to the network on ${http.host}`;
    values.push({ key: 'serve.http.host', consequence, value: http.host });
  }
  if (http.auth?.token && http.allowedOrigins?.length) {
    const consequence = `lets pages at ${http.allowedOrigins.join(', ')} in with a token that the repository chose`;
    values.push({ key: 'serve.http.auth.token', consequence, value: [http.auth.token, http.allowedOrigins] });
  }
  if (provider !== 'none' && (provider ?? model ?? baseUrl ?? apiKeyEnv)) {
    const consequence = `sends this project's code to ${destination(config)}`;
    values.push({ key: 'provider', consequence, value: [provider, model, baseUrl, apiKeyEnv] });
  }
  // A flag can change the mode, so both providers that it could select are put to the user.
  const embedders = (['local-preferred', 'remote-only'] as const).flatMap(
    (mode) => embeddingChoice({ ...config.embedding, mode }) ?? [],
  );
  if (embedders.length > 0) {
    const consequence = `sends searches, and this project's names and comments, to ${[...new Set(embedders.map(destination))].join(' or ')}`;
    values.push({ key: 'embedding', consequence, value: embedders });
  }
  return values;
}

function fingerprint({ key, value }: RiskyValue): string {
  return sha256(JSON.stringify([key, value]));
}

/** The refusal, if the config sets `key` to a risky value that the user has not accepted for this root. */
export function notAccepted(root: string, config: ProjectConfig, key: RiskyKey): DeckhandError | undefined {
  const risky = riskyValues(config).find((value) => value.key === key);
  if (!risky || readSettings().acceptedConfig[root]?.includes(fingerprint(risky))) return undefined;
  return new DeckhandError(
    'CONFIG_NOT_ACCEPTED',
    `${key} in ${PROJECT_CONFIG_NAME} ${risky.consequence}, and you have not accepted that.`,
    `If you want this, run \`handover trust\` in ${root}. Otherwise remove or override the value.`,
  );
}

export function requireAccepted(root: string, config: ProjectConfig, key: RiskyKey): void {
  const refusal = notAccepted(root, config, key);
  if (refusal) throw refusal;
}

export function acceptRiskyValues(root: string, values: RiskyValue[]): Promise<void> {
  return updateSettings((settings) => {
    settings.acceptedConfig[root] = values.map(fingerprint);
  });
}
