import type { Handlers } from '@shared/contract/channel';
import type { engineChannels } from '@shared/contract/engines';
import { listEngines, stopEngine } from '@/engine/running-engines';

export const engineHandlers: Handlers<typeof engineChannels> = {
  'engines.list': () => listEngines(),
  'engines.stop': ({ id }) => stopEngine(id),
};
