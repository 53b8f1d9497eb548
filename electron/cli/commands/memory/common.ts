import { resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import type { Project } from '@shared/memory';
import { expandHome } from '@/platform/files/paths';
import { type Checkout, identify, locate } from '@/servers/memory/checkout';
import { print, printJson } from '../../terminal/output';

export interface CommonOptions {
  path?: string;
  json?: boolean;
}

export const NOTHING_SAVED = 'No handoff yet. Agents leave them as they work; `handoff save` leaves one by hand.';

export function absolute(path: string): string {
  return resolve(expandHome(path));
}

export function checkoutOf({ path = '.' }: CommonOptions): Promise<Checkout> {
  return identify(locate(absolute(path)));
}

export async function storedProject(options: CommonOptions): Promise<Project> {
  const { project, root } = await checkoutOf(options);
  if (project) return project;
  throw new DeckhandError('unknown_project', `Nothing is stored for ${root}.`, '`handoff list` shows the projects.');
}

/** Prints a command's result as JSON, or as text with its warnings on stderr. */
export function answer({ json }: CommonOptions, result: object, text: () => string): void {
  if (json) return printJson({ ok: true, ...result });
  print(text());
  for (const warning of (result as { warnings?: string[] }).warnings ?? []) console.error(`Warning: ${warning}`);
}
