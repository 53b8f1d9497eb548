import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment, connect, execute, ours, report, scratchFolder, sideBySide, timed } from './harness.js';
import { peerCommand } from './peers.js';
import { scratchRepository } from './repositories.js';

const COMMON = 'the fixed added tests for login and refresh in billing with cache still open review deploy'.split(' ');

/** One project, a handoff each ten minutes. Half the words are common, the rest come from 20,000; a tenth has some Chinese. */
function exportOf(count) {
  let seed = 1;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const word = () => (random(2) ? COMMON[random(COMMON.length)] : `w${random(20_000).toString(36)}x`);
  const words = (length) => Array.from({ length }, word).join(' ');
  const records = Array.from({ length: count }, (_, index) => ({
    project: { key: 'git:example.com/acme/shop' },
    id: index + 1,
    based_on: index,
    agent: ['claude-code', 'codex', 'cursor'][random(3)],
    git_branch: `topic-${Math.floor(index / 500)}`,
    stack: 'TypeScript, SQLite',
    summary: words(50) + (index === 0 ? ' quokka' : ''),
    next_actions: words(15) + (index % 10 ? '' : ' 修复登记问题并记录缓存'),
    created_at: new Date(Date.now() - (count - index) * 600_000).toISOString(),
  }));
  const file = join(scratchFolder(), 'memory.jsonl');
  writeFileSync(
    file,
    [{ format: 'handoff-export', version: 1 }, ...records].map((line) => JSON.stringify(line)).join('\n'),
  );
  return file;
}

async function serverWith(program, file) {
  const env = cleanEnvironment();
  const cwd = await scratchRepository();
  const importMs = await timed(() => execute([...program, 'import', file], { cwd, env }));
  const server = await connect([...program, 'serve'], { cwd, env });
  return { ...server, importMs, call: (tool, input) => server.call(tool, { project_path: cwd, ...input }) };
}

export async function run() {
  const original = peerCommand('Handoff');
  const few = exportOf(100);
  const small = await serverWith(ours('handoff'), few);
  const large = await serverWith(ours('handoff'), exportOf(100_000));
  const peer = original && (await serverWith(original, few));
  const servers = [small, large, peer].filter(Boolean);
  report('import of 100,000', { ours: large.importMs / 1000, unit: 's' });

  const note = { summary: 'Login works, refresh is still open', next_actions: 'Add refresh', agent: 'codex' };
  for (const [tool, input] of [['memory_get'], ['memory_save', note]]) {
    const calls = servers.map((server) => () => timed(() => server.call(tool, input)));
    const [of100, of100000, ofPeer] = await sideBySide(31, ...calls);
    report(`${tool} with 100,000`, { ours: of100000, peer: of100, peerName: 'with 100', unit: 'ms', atMost: 2 });
    if (peer) report(`${tool} with 100`, { ours: of100, peer: ofPeer, peerName: 'Handoff', unit: 'ms', atMost: 0.5 });
  }
  for (const query of ['the', 'login refresh billing', 'quokka', 'the quokka', 'absent', 'refr', '登录', '缓存']) {
    const [figure] = await sideBySide(21, () => timed(() => large.call('memory_history', { query })));
    report(`search of 100,000 for "${query}"`, { ours: figure, peer: 20, peerName: 'limit', unit: 'ms', atMost: 1 });
  }
  await Promise.all(servers.map((server) => server.close()));
}
