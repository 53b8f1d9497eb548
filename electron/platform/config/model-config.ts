import * as z from 'zod';
import type { EmbeddingMode } from '@shared/embedding-modes';
import { type ModelChoice, modelChoiceSchema } from '@shared/model-choice';

/** The keys of `.handover.yml` that concern language models. */
export const modelConfigSchema = modelChoiceSchema.omit({ contextTokens: true }).extend({
  /** What the model should know about the project. */
  context: z.string().optional(),
  contextWindow: z
    .object({
      maxTokens: modelChoiceSchema.shape.contextTokens,
      pin: z.array(z.string().min(1)).optional(),
      boost: z.array(z.string().min(1)).optional(),
    })
    .optional(),
  costWarningThreshold: z.coerce.number().min(0).optional(),
  analysis: z.object({ concurrency: z.coerce.number().int().min(1).max(16).optional() }).optional(),
});

/** The keys under `embedding` that name a provider. `local` is Ollama. */
export const embeddingProviderSchema = modelChoiceSchema
  .pick({ provider: true, model: true, baseUrl: true, apiKeyEnv: true })
  .extend({ local: modelChoiceSchema.pick({ model: true, baseUrl: true }).optional() });

/** The embedding provider that a project names for `mode`, if any. */
export function embeddingChoice({
  mode,
  local,
  ...remote
}: z.infer<typeof embeddingProviderSchema> & { mode: EmbeddingMode }): ModelChoice | undefined {
  const ollama = local?.model ? { provider: 'ollama' as const, ...local } : undefined;
  const named = remote.provider && remote;
  return mode === 'remote-only' ? (named ?? ollama) : (ollama ?? named);
}
