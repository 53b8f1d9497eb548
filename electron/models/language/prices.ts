import { isLoopbackHost } from '@shared/http-options';
import type { TokenUsage } from '@shared/model-choice';
import type { LanguageModel } from './types';

type Price = [input: number, output: number];

/** List prices in US dollars per million tokens. They change, so a cost is always shown as an estimate. */
const PRICES = new Map<string, Price>([
  ['claude-opus-5-5', [4, 20]],
  ['claude-sonnet-5-5', [2, 10]],
  ['claude-opus-4-6', [5, 25]],
  ['claude-sonnet-4-6', [3, 15]],
  ['claude-haiku-4-5', [1, 5]],
  ['gpt-6-sol', [2, 10]],
  ['gpt-6-luna', [0.1, 0.5]],
  ['gpt-4o', [2.5, 10]],
  ['gpt-4o-mini', [0.15, 0.6]],
  ['gemini-3.8-flash', [1.5, 7.5]],
  ['gemini-3.5-flash', [1.5, 9]],
  ['openai/gpt-oss-120b', [0.15, 0.6]],
  // At peak hours; half that otherwise.
  ['deepseek-flash', [0.3, 1.2]],
]);

/** Null where the price is not known. */
export function costInDollars(
  { provider, model, baseUrl }: LanguageModel,
  { inputTokens, outputTokens }: TokenUsage,
): number | null {
  const isOwnServer =
    provider === 'ollama' || (provider === 'custom' && isLoopbackHost(new URL(baseUrl ?? '').hostname));
  const price = PRICES.get(model) ?? (isOwnServer ? [0, 0] : undefined);
  return price ? Math.ceil((inputTokens * price[0] + outputTokens * price[1]) / 100) / 10_000 : null;
}
