import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod';
import { EMBEDDING_MODES } from '@shared/embedding-modes';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { httpOverridesSchema } from '@shared/http-schema';
import { describeIssues } from '@shared/validation';
import { confine } from '../files/confine';
import { relativePosix } from '../files/paths';
import { readExactText } from '../files/text-files';
import { type UnknownKey, unknownKeys } from './config-keys';
import { embeddingProviderSchema, modelConfigSchema } from './model-config';

export const PROJECT_CONFIG_NAME = '.handover.yml';
const MAX_CONFIG_BYTES = 64 * 1024;
const MAX_WARNINGS = 10;

const anyCase = <const Values extends readonly string[]>(values: Values) =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), z.enum(values));
const text = z.union([z.string(), z.number().transform(String)]).optional();
// Windows users separate folders with a backslash, which a glob would take for an escape.
const globs = z.array(
  z
    .string()
    .min(1)
    .transform((glob) => glob.replace(/\\(?![[\](){}])/g, '/')),
);

const httpSchema = httpOverridesSchema.extend({
  port: z
    .preprocess(
      (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
      httpOverridesSchema.shape.port,
    )
    .optional(),
  auth: z.strictObject({ token: z.string({ error: 'must be text; put it in quotes' }).min(1).optional() }).optional(),
});

// `serve` is strict because a misspelt key there would silently drop a protection.
const configSchema = z.object({
  serve: z
    .strictObject({
      transport: anyCase(['stdio', 'http']).default('stdio'),
      http: httpSchema.strict().default({}),
    })
    .prefault({}),
  ...modelConfigSchema.shape,
  include: globs.default(['**/*']),
  exclude: globs.default([]),
  output: z.string().min(1).default('handover'),
  audience: anyCase(['human', 'ai']).default('human'),
  project: z.object({ name: text, description: text, domain: text, teamSize: text, deployTarget: text }).default({}),
  embedding: embeddingProviderSchema.extend({ mode: anyCase(EMBEDDING_MODES).default('local-preferred') }).prefault({}),
});

export type ProjectConfig = z.infer<typeof configSchema> & {
  /** About keys that have no effect, but look like ours. */
  warnings: string[];
};

/** Where `folder` really is, relative to `root`; undefined if documents may not go there. */
function outputFolder(root: string, folder: string): string | undefined {
  try {
    const real = realpathSync.native(root);
    const path = relativePosix(real, confine(real, folder.replaceAll('\\', '/')));
    return /(^|\/)\.git(\/|$)/i.test(path) ? undefined : path;
  } catch (error) {
    // A project folder that is gone has an error of its own, from whoever needs it.
    return systemCodeOf(error) === 'ENOENT' ? folder : undefined;
  }
}

const plain = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');

/** Unknown keys pass, for other programs' sake, but not one of ours in another spelling, nor a slip under `serve`. */
function refusalOf({ parent, key, nearest }: UnknownKey): string | undefined {
  if (!nearest) return undefined;
  if (plain(nearest) === plain(key)) return `${key} must be spelt ${nearest}.`;
  return parent.startsWith('serve.')
    ? `${parent.slice(0, -1)}: there is no key ${key}. Did you mean ${nearest}?`
    : undefined;
}

function warningOf({ parent, key, nearest }: UnknownKey): string[] {
  const shown = JSON.stringify(parent + key.slice(0, 100));
  return nearest ? [`${PROJECT_CONFIG_NAME}: the key ${shown} has no effect. Did you mean "${parent}${nearest}"?`] : [];
}

const printed = new Set<string>();

/** This reaches the terminal of every command, and the log of every server and job. */
function printOnce(root: string, warnings: string[]): void {
  for (const warning of warnings) if (printed.size < printed.add(root + warning).size) console.error(warning);
}

function parseYaml(path: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(readExactText(path)?.replace(/\r(?!\n)/g, '\n') ?? '', { merge: true, lineCounter });
  try {
    if (document.errors[0]) throw document.errors[0];
    // A key left without a value is null in YAML, and means "not set" to the person who wrote it.
    return document.toJS({ reviver: (_key, item) => item ?? undefined });
  } catch (error) {
    // After a colon, a quote or a backslash the message repeats the file, which may hold a token.
    const problem = messageOf(error)
      .split(/ at line |[:"\\\n]/, 1)[0]
      ?.replace(/[;\s]+$/, '');
    let offset = document.errors[0]?.pos[0];
    visit(document, {
      Alias: (_key, alias) => void (offset ??= alias.resolve(document) ? undefined : alias.range?.[0]),
    });
    const place = offset === undefined ? undefined : lineCounter.linePos(offset);
    const cause = `${problem}${place ? ` at line ${place.line}, column ${place.col}` : ''}.`;
    const action = /alias/i.test(cause) ? 'Put quotes around a value that starts with *.' : 'Correct that line.';
    throw new DeckhandError('CONFIG_PARSE_ERROR', `${path} is not valid YAML: ${cause}`, action);
  }
}

/** Reads the workspace's `.handover.yml`; a missing or empty file gives the defaults. */
export function readProjectConfig(root: string, chosenOutput = process.env.HANDOVER_OUTPUT): ProjectConfig {
  const path = join(root, PROJECT_CONFIG_NAME);
  const invalid = (cause: string): DeckhandError =>
    new DeckhandError('CONFIG_INVALID', `${path}: ${cause}`, `Correct that value in ${PROJECT_CONFIG_NAME}.`);

  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats && existsSync(join(root, '.handover.yaml'))) {
    throw new DeckhandError(
      'CONFIG_INVALID',
      `${root} has a .handover.yaml, which is not read.`,
      `Rename it to ${PROJECT_CONFIG_NAME}.`,
    );
  }
  if (stats && (!stats.isFile() || stats.size > MAX_CONFIG_BYTES)) throw invalid('must be a file under 64 KiB.');

  const value = parseYaml(path);
  const unknown = unknownKeys(value, configSchema);
  const refusal = unknown.map(refusalOf).find(Boolean);
  if (refusal) throw invalid(refusal);
  const parsed = configSchema.safeParse(value ?? {});
  if (!parsed.success) throw invalid(describeIssues(parsed.error));
  const output = outputFolder(root, chosenOutput || parsed.data.output);
  const warnings = unknown.flatMap(warningOf).slice(0, MAX_WARNINGS);
  printOnce(root, warnings);
  if (output) return { ...parsed.data, output, warnings };
  throw invalid('output (or HANDOVER_OUTPUT): must be a folder inside the project, and not in .git.');
}
