import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse as parseJsonc } from 'jsonc-parser';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { type ModelChoice, providerSchema } from '@shared/model-choice';
import { PROVIDERS } from '@shared/model-providers';
import { readExactText, withoutBom } from '@/platform/files/text-files';
import { parseChoice } from './choice';

const entrySchema = z.object({
  name: z.string().optional(),
  title: z.string().optional(),
  provider: z.string(),
  model: z.string(),
  apiBase: z.string().optional(),
  apiKey: z.string().nullish(),
  deployment: z.string().optional(),
  env: z.object({ deployment: z.string().optional() }).optional(),
  roles: z.array(z.string()).optional(),
  contextLength: z.coerce.number().optional(),
  defaultCompletionOptions: z.object({ contextLength: z.coerce.number().optional() }).optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** Providers of Continue's that speak OpenAI's format, at the address it assumes for them. */
const COMPATIBLE: Record<string, string> = {
  openrouter: 'https://openrouter.ai/api/v1',
  mistral: 'https://api.mistral.ai/v1',
  lmstudio: 'http://localhost:1234/v1',
};

// Only the user's own folder: a `.continue` folder in a repository is that repository's choice.
const folder = (): string => process.env.CONTINUE_GLOBAL_DIR || join(homedir(), '.continue');
const read = (name: string): string => withoutBom(readExactText(join(folder(), name)) ?? '');

const unusable = (message: string, action: string): DeckhandError =>
  new DeckhandError('PROVIDER_CONTINUE_CONFIG', message, action);

function chatModels(): Entry[] {
  const yaml = parseDocument(read('config.yaml').replace(/\r(?!\n)/g, '\n'), { merge: true });
  // The parser's message quotes the file, which may hold keys.
  if (yaml.errors[0])
    throw unusable(
      `${join(folder(), 'config.yaml')} is not valid YAML at line ${yaml.errors[0].linePos?.[0].line}.`,
      'Correct that line.',
    );
  const { models }: { models?: unknown } = yaml.toJS() ?? parseJsonc(read('config.json')) ?? {};
  return (Array.isArray(models) ? models : [])
    .flatMap((entry) => entrySchema.safeParse(entry).data ?? [])
    .filter(({ roles, model }) => (roles?.includes('chat') ?? true) && model !== 'AUTODETECT');
}

function withSecrets(text: string): string {
  return text.replace(/\$\{\{\s*secrets\.(\w+)\s*\}\}/g, (_, name: string) => {
    const value = (parseEnv(read('.env')) as NodeJS.Dict<string>)[name] ?? process.env[name];
    if (value) return value;
    throw unusable(`Continue's secret ${name} is not on this machine.`, `Add it to ${join(folder(), '.env')}.`);
  });
}

/** The chat model called `name` in the user's Continue config, or the first one. */
export function continueModel(name: string | undefined): { choice: ModelChoice; key: string | undefined } {
  const entries = chatModels();
  const entry = entries.find((model) => !name || [model.name, model.title, model.model].includes(name));
  if (!entry) {
    const names = entries.map((model) => model.name ?? model.title ?? model.model).join(', ');
    throw unusable(
      `The Continue config in ${folder()} has no chat model${name ? ` called ${name}` : ''}.`,
      names ? `Use one of: ${names}.` : 'Add one with a provider and a model, or choose another provider.',
    );
  }
  const known = providerSchema.safeParse(entry.provider).data;
  const choice = {
    provider: known && PROVIDERS[known].baseUrl ? known : 'custom',
    model: entry.env?.deployment ?? entry.deployment ?? entry.model,
    baseUrl: entry.apiBase ? withSecrets(entry.apiBase) : COMPATIBLE[entry.provider],
    contextTokens: entry.defaultCompletionOptions?.contextLength ?? entry.contextLength,
  };
  if (!choice.baseUrl && PROVIDERS[choice.provider].baseUrl === 'given') {
    throw unusable(
      `Deckhand knows no address for Continue's provider ${entry.provider}.`,
      'Give the entry an OpenAI-compatible apiBase, or name another entry with --model.',
    );
  }
  return {
    choice: parseChoice(choice, 'The model in the Continue config'),
    key: entry.apiKey ? withSecrets(entry.apiKey) : undefined,
  };
}
