import { createInterface } from 'node:readline';
import { endTrees } from './process-tree';

// Each line on stdin describes a server's commands as they are now. Its end means that the server has gone.
let last = '';
createInterface({ input: process.stdin })
  .on('line', (line) => (last = line))
  .on('close', () => void endTrees(JSON.parse(last)));
