import { keepStore } from './checkpoints/keep';
import { tidyHistory } from './upkeep';

const [root] = process.argv.slice(2);
void (root ? keepStore(root) : tidyHistory());
