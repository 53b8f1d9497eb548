import { answerRequests } from '@/platform/processes/worker-thread';
import { analyseFiles } from './analyse-file';
import type { ListedFile } from './walk';

answerRequests(({ root, files }: { root: string; files: ListedFile[] }) => analyseFiles(root, files));
