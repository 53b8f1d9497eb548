import { serveCalls } from '@/platform/processes/worker-pool';
import { analyseFiles } from './analyse-file';

export type IndexWorker = { analyseFiles: typeof analyseFiles };

serveCalls({ analyseFiles });
