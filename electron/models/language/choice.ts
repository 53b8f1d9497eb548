import { DeckhandError } from '@shared/errors';
import { type ModelChoice, modelChoiceSchema } from '@shared/model-choice';
import { describeIssues } from '@shared/validation';
import { notAccepted } from '@/platform/config/config-trust';
import { readProjectConfig } from '@/platform/config/project-config';
import { readSettings } from '@/platform/config/settings';

/** A choice as someone typed it. */
export type RawChoice = { [Key in keyof ModelChoice]?: string | number | undefined };

export interface ChosenModel {
  choice: ModelChoice;
  source?: 'flags' | 'environment' | 'project' | 'settings';
  /** Why the project's own choice was left out. */
  refusal?: DeckhandError | undefined;
}

export function parseChoice(raw: RawChoice, origin = 'The choice of model'): ModelChoice {
  const given = Object.entries(raw).filter(([, value]) => value !== undefined && value !== '');
  const parsed = modelChoiceSchema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const code = parsed.error.issues[0]?.path[0] === 'provider' ? 'PROVIDER_UNKNOWN' : 'PROVIDER_INVALID_CHOICE';
  throw new DeckhandError(code, `${origin} is not valid. ${describeIssues(parsed.error)}`, 'Correct that value.');
}

function projectChoice(root: string): ChosenModel {
  const config = readProjectConfig(root);
  const refusal = notAccepted(root, config, 'provider');
  if (refusal) return { choice: {}, refusal };
  const { provider, model, baseUrl, apiKeyEnv, timeout, contextWindow } = config;
  return {
    choice: parseChoice({ provider, model, baseUrl, apiKeyEnv, timeout, contextTokens: contextWindow?.maxTokens }),
  };
}

/** Flags beat the environment, then the project's accepted config, then the saved choice. A key chooses nothing. */
export function chooseModel(root: string | undefined, flags: RawChoice = {}): ChosenModel {
  const { HANDOVER_PROVIDER: provider, HANDOVER_MODEL: model, HANDOVER_BASE_URL: baseUrl } = process.env;
  const project: ChosenModel = root ? projectChoice(root) : { choice: {} };
  const layers: ChosenModel[] = [
    { source: 'flags', choice: parseChoice(flags) },
    { source: 'environment', choice: parseChoice({ provider, model, baseUrl }, 'A HANDOVER_ variable') },
    { source: 'project', choice: project.choice },
    { source: 'settings', choice: readSettings().model },
  ];
  const deciding = layers.find(({ choice }) => choice.provider);
  // An address or a model that was meant for one provider must not carry over to another.
  const agreeing = layers.filter(({ choice }) => !choice.provider || choice.provider === deciding?.choice.provider);
  const choice: ModelChoice = Object.assign({}, ...agreeing.map((layer) => layer.choice).toReversed());
  return { choice, source: deciding?.source, refusal: project.refusal };
}
