import * as z from 'zod';
import type { ErrorInfo } from '../errors';
import type { ModelChoice, ModelTest } from '../model-choice';
import { type Theme, THEMES } from '../preferences';
import { channel, noInput, rootInput } from './channel';

export interface Preferences {
  theme: Theme;
  closeToTray: boolean;
  notifyOfSessions: boolean;
}

export interface SettingsView {
  dataFolder: string;
  embeddings: {
    enabled: boolean;
    model?: string | undefined;
    defaultModel: string;
    /** A provider's model, chosen with `deckhand model embeddings`. */
    remote?: ModelChoice | undefined;
    fromEnvironment?: string | undefined;
  };
  model: ModelChoice;
  /** `searxngUrl` is the last one given, whichever engine is chosen. */
  web: { engine: 'duckduckgo' | 'searxng' | 'brave'; searxngUrl?: string | undefined; allowedOrigins: string[] };
}

/** The values in a repository's config that take effect only once accepted. */
export interface RiskyConfig {
  values: { key: string; consequence: string; accepted: boolean }[];
  /** Passed back on accepting, which refuses if the values have changed since. */
  fingerprint: string;
}

export interface PathCommandsView {
  folder: string;
  installed: string[];
  /** Names that another program has in that folder. */
  taken: string[];
}

const text = z.string().max(8192);

/** As typed; the handler says what is wrong with it. */
const choice = z.partialRecord(
  z.enum(['provider', 'model', 'baseUrl', 'apiKeyEnv', 'timeout', 'contextTokens']),
  z.union([text, z.number()]).optional(),
);

export const settingsChannels = {
  'preferences.get': channel<Preferences>()(noInput),
  'preferences.set': channel()(
    z.strictObject({ theme: z.enum(THEMES), closeToTray: z.boolean(), notifyOfSessions: z.boolean() }).partial(),
  ),
  /** For a bug report, with secrets masked. */
  'diagnostics.text': channel<string>()(noInput),
  'commands.status': channel<PathCommandsView>()(noInput),
  'commands.setOnPath': channel()(z.strictObject({ enabled: z.boolean() })),
  /** Returns what could not be removed. The commands leave the PATH too. */
  'clients.removeEverything': channel<ErrorInfo[]>()(noInput),
};

export const settingsStoreChannels = {
  'settings.get': channel<SettingsView>()(noInput),
  /** An empty `model` is the default one. */
  'embeddings.set': channel()(z.strictObject({ enabled: z.boolean(), model: text })),
  'embeddings.useLocal': channel()(noInput),
  /** Without a `key`, the stored one stays. */
  'model.save': channel()(z.strictObject({ choice, key: text.optional() })),
  /** `keychain`, the name of a variable, or null with no key. */
  'model.keySource': channel<string | null>()(z.strictObject({ choice })),
  'model.removeKey': channel()(z.strictObject({ choice })),
  /** A `key` is used for this test alone. */
  'model.test': channel<ModelTest>()(z.strictObject({ choice, key: text.optional() })),
  'web.chooseSearch': channel()(
    z.discriminatedUnion('engine', [
      z.strictObject({ engine: z.literal('duckduckgo') }),
      z.strictObject({ engine: z.literal('searxng'), url: text }),
      z.strictObject({ engine: z.literal('brave'), key: text }),
    ]),
  ),
  'web.hasBraveKey': channel<boolean>()(noInput),
  'web.removeBraveKey': channel()(noInput),
  'web.setOrigin': channel()(z.strictObject({ origin: text, allowed: z.boolean() })),
  'config.risky': channel<RiskyConfig>()(rootInput),
  'config.accept': channel()(rootInput.extend({ fingerprint: z.string().max(64) })),
  'config.withdraw': channel()(rootInput),
};
