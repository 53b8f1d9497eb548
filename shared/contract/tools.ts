import * as z from 'zod';
import type { ServerName } from '../server-names';
import { channel, rootInput } from './channel';

export interface FieldSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  items?: FieldSchema;
  properties?: Record<string, FieldSchema>;
  required?: string[];
}

export interface ToolView {
  name: string;
  description: string;
  server: ServerName;
  /** The most that any call does. */
  effect: 'read' | 'record' | 'reveal' | 'edit' | 'guarded' | 'delegate';
  enabled: boolean;
  schema: FieldSchema;
  example?: Record<string, unknown> | undefined;
}

export interface ToolRun {
  /** As an agent gets it, a failure included. */
  answer: { ok: boolean };
  /** How a call failed that still has an answer, such as a command that exited with 1. */
  shortfall?: { code: string; message: string } | undefined;
  images: { data: string; mimeType: string }[];
  durationMs: number;
}

export type LanguageServerView = { languages: string } & (
  | { state: 'running' | 'installed'; server: string }
  | { state: 'missing'; install: string }
);

const toolInput = rootInput.extend({ name: z.string().max(100) });

export const toolChannels = {
  /** Takes the same path as an agent's call, approval included. */
  'tools.run': channel<ToolRun>()(toolInput.extend({ input: z.record(z.string(), z.unknown()) })),
  'tools.cancel': channel()(toolInput),
};

export const toolStoreChannels = {
  'tools.list': channel<ToolView[]>()(rootInput),
  'tools.languageServers': channel<LanguageServerView[]>()(rootInput),
  'tools.setEnabled': channel()(toolInput.extend({ enabled: z.boolean() })),
};
