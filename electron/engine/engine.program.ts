import { currentBuild } from './records';
import { serveEngine } from './serve';

const [root = '', build] = process.argv.slice(2);

if (build === currentBuild()) {
  process.stdout.on('error', () => {});
  void serveEngine(root).then(() => console.log('Ready.'));
} else {
  console.error('Deckhand has been updated since the server started. Restart its client.');
  process.exitCode = 1;
}
