import * as z from 'zod';
import type {
  ChangedSince,
  Drift,
  Handoff,
  HandoffDiff,
  ImportResult,
  MemoryStats,
  Project,
  ProjectSummary,
  SaveResult,
  TimelineEntry,
  TimelineRow,
} from '../memory';
import { channel, noInput, pageInput, rootInput, type RowPage } from './channel';

export interface EntryView {
  handoff: TimelineEntry;
  project: Project;
  /** The one before it in its project, and the one that agents on its branch now get. */
  previousId: number | undefined;
  latestId: number | undefined;
}

export interface Comparison {
  older: Handoff;
  newer: Handoff;
  diff: HandoffDiff;
}

const id = z.int().min(1);
const target = z.union([rootInput, z.strictObject({ projectId: id })]);

/** A workspace, or a project that need not be one. */
export type MemoryTarget = z.infer<typeof target>;

/** Somewhere that a handoff can be saved. A project has one for each of its checkouts. */
export interface MemoryPlace {
  target: MemoryTarget;
  name: string;
  /** Absent for a project that has no folder on this machine. */
  folder: string | undefined;
  /** Absent until something is stored for it. */
  projectId: number | undefined;
  branch: string | null;
}

const restoreErased = z.boolean().optional();
const text = z.string().max(100_000);
const entryInput = z.strictObject({ id });
const scopeInput = z.strictObject({ projectId: id.optional() });
const filters = { projectId: id.optional(), agent: text.optional(), branch: text.optional(), query: text.optional() };

/** Answered by the store child. */
export const memoryChannels = {
  'memory.projects': channel<ProjectSummary[]>()(noInput),
  'memory.stats': channel<MemoryStats>()(scopeInput),
  'memory.timeline': channel<RowPage<TimelineRow>>()(pageInput.extend(filters)),
  'memory.entry': channel<EntryView>()(entryInput),
  'memory.drift': channel<Drift | null>()(entryInput),
  'memory.changedSince': channel<ChangedSince | null>()(entryInput),
  'memory.compare': channel<Comparison>()(z.strictObject({ ids: z.tuple([id, id]) })),
  'memory.places': channel<{ places: MemoryPlace[]; projectOfHandoff: number | undefined }>()(
    z.strictObject({ handoffId: id.optional() }),
  ),
  /** What a new handoff there starts from. */
  'memory.draft': channel<{ stack: string; based_on: number }>()(z.strictObject({ target })),
  'memory.save': channel<SaveResult>()(
    z.strictObject({ target, summary: text, next_actions: text, stack: text, based_on: z.int().min(0) }),
  ),
  /** Without a `branch`, onto the one that the project's folder has checked out. */
  'memory.restore': channel<SaveResult & { branch: string | null }>()(
    entryInput.extend({ branch: z.string().min(1).max(255).optional() }),
  ),
  /** These three answer with warnings. */
  'memory.setPaused': channel<string[]>()(z.strictObject({ projectId: id, paused: z.boolean() })),
  'memory.erase': channel<string[]>()(entryInput),
  'memory.purge': channel<string[]>()(z.strictObject({ projectId: id })),
  /** Adds a piece to a file, which `memory.importUpload` then reads and deletes. */
  'memory.upload': channel()(z.strictObject({ upload: z.uuid(), base64: z.string().max(4_000_000) })),
  'memory.importUpload': channel<ImportResult>()(
    z.strictObject({ upload: z.uuid(), name: z.string().max(4096), restoreErased }),
  ),
  'memory.importPath': channel<ImportResult>()(
    z.strictObject({ path: z.string().trim().min(1).max(4096), restoreErased }),
  ),
  /** The next piece of an export. Pass `next` back until there is none. */
  'memory.export': channel<{ text: string; next?: string }>()(scopeInput.extend({ next: z.uuid().optional() })),
};
