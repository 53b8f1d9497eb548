import { expect, test } from 'vitest';
import { identify, locate } from '../../../electron/servers/memory/checkout';
import { saveHandoff } from '../../../electron/servers/memory/save';
import { driftOf } from '../../../electron/servers/memory/staleness';
import { memoryStats } from '../../../electron/servers/memory/stats';
import { timeline } from '../../../electron/servers/memory/timeline';
import { git, sandbox } from '../../support/sandbox';

test('the timeline spans all projects, with filters, pages and marks', async () => {
  const box = sandbox();
  const [shop, blog] = ['shop', 'blog'].map((name) => box.repository(undefined, name));
  const save = async (root: string, agent: string, summary: string, based_on?: number) =>
    saveHandoff(await identify(locate(root)), { agent, summary, next_actions: '', based_on });
  const { projectId } = await save(shop, 'codex', 'cart');
  await save(blog, 'codex', 'feed');
  git(shop, 'switch', '-c', 'topic');
  git(shop, 'commit', '--allow-empty', '-m', 'Later');
  await save(shop, 'cursor', 'cart again', 0);

  const ids = (filter: object) => timeline(filter, { limit: 10 }).handoffs.map(({ id }) => id);
  const filters = [{}, { projectId }, { agent: 'codex' }, { branch: 'main' }, { query: 'cart', branch: 'topic' }];
  expect(filters.map(ids)).toEqual([[3, 2, 1], [3, 1], [2, 1], [2, 1], [3]]);

  const first = timeline({}, { limit: 2 });
  await save(blog, 'codex', 'saved between two pages');
  expect(first.handoffs.map(({ missed }) => missed)).toEqual([[1], []]);
  expect(timeline({}, { limit: 2, cursor: first.next_cursor }).handoffs).toMatchObject([{ id: 1 }]);
  expect([await driftOf(1), await driftOf(3)]).toEqual([{ state: 'ahead', ahead: 1, behind: 0 }, undefined]);
  expect([memoryStats().handoffs, memoryStats(projectId).handoffs]).toEqual([4, 2]);
});
