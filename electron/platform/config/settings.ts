import * as z from 'zod';
import { ACCESS_LEVELS } from '@shared/access';
import { DeckhandError, messageOf } from '@shared/errors';
import { httpOverridesSchema } from '@shared/http-schema';
import { modelChoiceSchema } from '@shared/model-choice';
import { THEMES } from '@shared/preferences';
import { describeIssues } from '@shared/validation';
import { dataPath } from '../files/paths';
import { readExactText, withoutBom, writeTextAtomically } from '../files/text-files';

const FORMAT_VERSION = 1;

const workspaceSchema = z.object({
  root: z.string(),
  access: z.enum(ACCESS_LEVELS),
  /** Set in the panel; beats the workspace's `.handover.yml`. */
  http: httpOverridesSchema.default({}),
  /** When the keychain got its token; running servers watch this. Without it, a token there has been revoked. */
  tokenChangedAt: z.string().optional(),
  /** Tells running servers of a rotation that the keychain could not take. */
  tokenRevokedAt: z.string().optional(),
  /** Tools that the user has switched off here. */
  disabledTools: z.array(z.string()).optional(),
  /** False keeps sessions from being recorded here, and checkpoints from being taken. */
  recordSessions: z.boolean().optional(),
});

const languageServerSchema = z.object({
  /** The program, by its name on PATH or its absolute path, and then its arguments. */
  command: z.tuple([z.string().min(1)], z.string()),
  extensions: z.array(z.string().regex(/^\.?\w+$/)).min(1),
  languageId: z.string().optional(),
  projectFiles: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  options: z.record(z.string(), z.unknown()).optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
});

const settingsSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  workspaces: z.array(workspaceSchema).default([]),
  defaultRoot: z.string().optional(),
  /** `model` is a Hugging Face name or a folder, and `remote` beats it. Turned off, nothing is downloaded. */
  embeddings: z
    .object({
      enabled: z.boolean().default(true),
      model: z.string().min(1).optional(),
      remote: modelChoiceSchema.optional(),
    })
    .prefault({}),
  web: z
    .object({
      allowedOrigins: z.array(z.string()).default([]),
      searxngUrl: z.string().optional(),
      /** Kept while another engine is chosen, so that going back needs no typing. */
      formerSearxngUrl: z.string().optional(),
      useBrave: z.boolean().default(false),
    })
    .prefault({}),
  /** The language model for every workspace. */
  model: modelChoiceSchema.default({}),
  panel: z
    .object({
      theme: z.enum(THEMES).default('system'),
      closeToTray: z.boolean().default(true),
      notifyOfSessions: z.boolean().default(false),
    })
    .prefault({}),
  /** These come before the servers that Deckhand knows. */
  languageServers: z.array(languageServerSchema).optional(),
  httpMode: z.boolean().default(false),
  /** By root, the fingerprints of the risky `.handover.yml` values that the user has accepted. */
  acceptedConfig: z.record(z.string(), z.array(z.string())).default({}),
});

export type Settings = z.infer<typeof settingsSchema>;
export type WorkspaceSettings = z.infer<typeof workspaceSchema>;

export const settingsPath = (): string => dataPath('settings.json');

function damaged(cause: string): DeckhandError {
  return new DeckhandError(
    'SETTINGS_INVALID',
    `${settingsPath()} cannot be used: ${cause}`,
    'Correct the file, or delete it and add your workspaces again.',
  );
}

function parseSettings(text: string | undefined): Settings {
  let value: { version?: number } | null;
  try {
    value = text?.trim() ? JSON.parse(withoutBom(text)) : { version: FORMAT_VERSION };
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if ((value?.version ?? 0) > FORMAT_VERSION) {
    throw new DeckhandError('DATA_TOO_NEW', `${settingsPath()} was written by a newer Deckhand.`, 'Update Deckhand.');
  }
  const parsed = settingsSchema.safeParse(value);
  if (!parsed.success) throw damaged(describeIssues(parsed.error));
  return parsed.data;
}

let lastRead: { text: string | undefined; settings: Settings } | undefined;

/** Read on every use, so that a change in the panel reaches running servers at once. */
export function readSettings(): Readonly<Settings> {
  const text = readExactText(settingsPath());
  if (!lastRead || lastRead.text !== text) lastRead = { text, settings: parseSettings(text) };
  return lastRead.settings;
}

/** Applies `change` under a lock that every Deckhand process respects. */
export async function updateSettings<Result>(change: (settings: Settings) => Result): Promise<Result> {
  const { withLockInChild } = await import('../processes/lock-in-child');
  return withLockInChild('settings', () => {
    const settings = parseSettings(readExactText(settingsPath()));
    const result = change(settings);
    writeTextAtomically(settingsPath(), `${JSON.stringify(settings, null, 2)}\n`, 0o600);
    return result;
  });
}
