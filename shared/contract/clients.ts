import * as z from 'zod';
import type { ErrorInfo } from '../errors';
import { SERVER_NAMES } from '../server-names';
import { channel, noInput } from './channel';

const folder = z.string().min(1).max(4096);

/** One place where a client can be set up. `wsl` is a client on Windows that starts Deckhand in WSL. */
const siteSchema = z.strictObject({
  id: z.string().max(64),
  scope: z.enum(['user', 'project', 'wsl']).default('user'),
  /** The project of a `project` scope. */
  root: folder.optional(),
});

const choicesSchema = z.strictObject({
  transport: z.enum(['stdio', 'http']),
  servers: z.array(z.enum(SERVER_NAMES)).min(1),
  hooks: z.boolean(),
  instructions: z.boolean(),
  /** The one workspace to serve. With null, the server follows the client's open project. */
  workspace: folder.nullable(),
});

const changeSchema = siteSchema.extend({
  /** `connect` also repairs: a choice that is not given stays as it is. `forget` is for a project that has gone. */
  action: z.enum(['connect', 'disconnect', 'undo', 'forget']),
  choices: choicesSchema.partial().optional(),
  /** The workspace that the user has in front of them, for a client that cannot say which project it is in. */
  current: folder.optional(),
});

export type Site = z.infer<typeof siteSchema>;
export type Choices = z.infer<typeof choicesSchema>;
export type ChangeRequest = z.infer<typeof changeSchema>;

export interface ClientStatus extends Site {
  name: string;
  detected: boolean;
  configPath?: string | undefined;
  /**
   * `moved`: the entry starts another installation, or names another address.
   * `incomplete`: something that was set up has gone, been changed or become outdated.
   * `unreadable`: a file does not parse, or the project is no longer there.
   */
  state: 'absent' | 'configured' | 'moved' | 'incomplete' | 'unreadable';
  /** What is wrong, in the last three states. */
  error?: ErrorInfo | undefined;
  /** What is set up, or would be by default. */
  choices: Choices;
  offers: { scopes: Site['scope'][]; http: boolean; hooks: boolean; instructions: boolean };
  canUndo: boolean;
}

export interface FilePreview {
  path: string;
  kind: 'create' | 'edit' | 'delete';
  /** A unified diff with secrets masked. */
  diff: string;
}

export interface ChangePreview {
  name: string;
  files: FilePreview[];
  /** What the user should know, or do next. */
  notes: string[];
  /** Passed back on apply, which refuses if a file has changed since. Absent with `error`. */
  fingerprint?: string;
  error?: ErrorInfo;
}

export interface Handshake {
  tools: number;
  milliseconds: number;
}

export const clientChannels = {
  /** Every client's user scope, and each other site that is set up; installed clients first. */
  'clients.list': channel<ClientStatus[]>()(noInput),
  /** Each preview takes the ones before it as applied. */
  'clients.preview': channel<ChangePreview[]>()(z.strictObject({ changes: z.array(changeSchema).max(500) })),
  'clients.apply': channel()(changeSchema.extend({ fingerprint: z.string().max(64) })),
  'clients.verify': channel<Handshake>()(siteSchema),
};
