import { Command } from 'commander';
import { CLIENTS_WITH_HOOKS } from '@shared/known-clients';
import { HOOK_EVENTS, RECORD_ONLY } from '@/clients/common/launch';

export function hookCommand(): Command {
  return new Command('hook')
    .description('run by clients: record the session, give the latest handoff at the start, ask for a save at the stop')
    .argument('[client]', CLIENTS_WITH_HOOKS.join(', '))
    .argument('[event]', HOOK_EVENTS.join(', '))
    .option(RECORD_ONLY, 'give no handoff and ask for no save')
    .action(async (client, event, { recordOnly }) =>
      (await import('@/clients/hooks/run-hook')).runHook(client, event, recordOnly && RECORD_ONLY),
    );
}
