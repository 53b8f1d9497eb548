import * as z from 'zod';
import { UNKNOWN_AGENT } from '@shared/agent-names';
import type { Handoff, Project } from '@shared/memory';
import { cleanContent } from '../clean';
import { checksumOf } from '../erasures';

/** `id` and `based_on` are still the source's numbers. */
export type ImportRecord = Omit<Handoff, 'project_id' | 'id'> & {
  id: number | null;
  project: Pick<Project, 'key' | 'name' | 'root'>;
  /** Of its texts as the file has them. */
  unmaskedChecksum: number;
};

/** An entry dated further ahead would hide every handoff saved until then. */
const MAX_CLOCK_SKEW_MS = 24 * 60 * 60 * 1000;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** No zone means UTC. */
function parseTime(text: string): number {
  const [, date, time = '00:00', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  return date ? Date.parse(`${date}T${time}${zone}`) : Number.NaN;
}

const printable = (maxLength: number) =>
  z
    .string()
    .min(1)
    .max(maxLength)
    .regex(/^\P{Cc}*$/u);
const number = z.int().min(0).nullable().catch(null);

const recordSchema = z.object({
  project: z.object({
    key: printable(500).regex(/^(git|path):./, 'must start with git: or path:'),
    name: printable(255).catch(''),
    root: printable(4096).catch(''),
  }),
  id: number,
  based_on: number,
  agent: z.string().nullish(),
  stack: z.string().nullish(),
  summary: z.string(),
  next_actions: z.string().nullish(),
  redactions: number,
  created_at: z
    .string()
    .transform(parseTime)
    .refine((time) => time >= 0, 'must be an ISO 8601 time')
    .refine((time) => !(time > Date.now() + MAX_CLOCK_SKEW_MS), "is in the future; check this machine's clock"),
  git_branch: printable(255).nullable().catch(null),
  git_commit: z
    .string()
    .regex(/^[\da-f]{7,64}$/)
    .nullable()
    .catch(null),
  changed_files: z.array(printable(4096)).catch([]),
  changed_count: number,
});

/** Checks, cleans and masks one record. Throws, naming the field, if it cannot be used. */
export function parseRecord(value: unknown): ImportRecord {
  if (value === undefined) throw new Error('It is not JSON.');
  const { data, error } = recordSchema.safeParse(value);
  if (!data)
    throw new Error(error.issues.map(({ path, message }) => `${path.join('.') || 'record'}: ${message}`).join('; '));
  const { project, agent, stack, next_actions } = data;
  const unmasked = { ...data, agent: agent || UNKNOWN_AGENT, stack: stack ?? '', next_actions: next_actions ?? '' };
  const content = cleanContent(unmasked);
  return {
    ...data,
    ...content,
    unmaskedChecksum: checksumOf(unmasked),
    project: { ...project, name: project.name || project.key.replace(/^.*[/\\:](?=.)/, '') },
    created_at: new Date(data.created_at).toISOString(),
    redactions: content.redactions + (data.redactions ?? 0),
    changed_count: data.changed_count ?? content.changed_files.length,
  };
}
