import { Command } from 'commander';
import { CLIENTS_WITH_HOOKS } from '@shared/known-clients';

export function hookCommand(): Command {
  return new Command('hook')
    .description('run by clients: give the latest handoff at the start, ask for a save at the stop')
    .argument('[client]', CLIENTS_WITH_HOOKS.join(', '))
    .argument('[event]', 'session-start or stop')
    .action(async (client, event) => (await import('@/clients/hooks/run-hook')).runHook(client, event));
}
