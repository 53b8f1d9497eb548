import type { Choices, Site } from '@shared/contract/clients';
import { fieldsOf } from '@/history/transcripts/fields';
import { clientById } from './catalog';
import { HOOK_TIMEOUT_SECONDS } from './common/hooks-description';
import { hookLaunch, RECORD_ONLY } from './common/launch';
import { commandLine, unfailingLine } from './common/quoting';
import type { HookPart } from './sites';

/** The value of a handler or a plugin. The user's changes to a handler stay, apart from its command and its matcher. */
export function wantedHook(site: Site, { servers }: Choices, { event }: HookPart, existing: unknown): unknown {
  const { file, plugin, events } = clientById(site.id).hooks ?? {};
  // The briefing and the reminder ask for `memory_save`, which a client without that server could not call.
  const flags = servers.includes('memory') ? [] : [RECORD_ONLY];
  if (!file || !event) return plugin?.(hookLaunch(site.id), flags);

  const { matcher, timeoutSeconds = HOOK_TIMEOUT_SECONDS, isUnguarded, answer } = events?.[event] ?? {};
  const shell = process.platform === 'win32' ? 'powershell' : 'sh';
  const line = (isUnguarded ? commandLine : unfailingLine)(hookLaunch(site.id, event, ...(answer ? flags : [])), shell);
  const handler = { ...(matcher && { matcher }), ...file.handler(line, timeoutSeconds, shell) };
  const ours = Object.entries(handler).filter(([, value]) => value === line || value === matcher);
  return site.scope === 'project' ? handler : { ...handler, ...fieldsOf(existing), ...Object.fromEntries(ours) };
}
