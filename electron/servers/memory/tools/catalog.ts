import type { Tool } from '../../host/tool';
import { memoryGet } from './memory-get';
import { memoryHistory } from './memory-history';
import { memorySave } from './memory-save';

export const memoryTools: Tool[] = [memoryGet, memorySave, memoryHistory];
