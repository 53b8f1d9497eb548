import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coder } from './commands/coder';

async function planner(files = {}, options = {}) {
  const agent = await coder(files, options);
  const plan = (action: string, rest = {}) => agent.invoke('orchestrator', { action, ...rest });
  return { ...agent, plan, read: (path: string) => readFileSync(join(agent.root, path), 'utf8') };
}

test('a plan is started, worked through and undone at the ask level', async () => {
  const { plan, read, invoke } = await planner({}, { access: 'ask' });
  const start = { user_task: 'Add export', tasks: ['Write it', 'Write it\nagain'] };
  expect(await plan('bootstrap', start)).toMatchObject({ created: true, tasks_file: '.handy-coder/tasks.md' });
  expect(read('.handy-coder/implementation-plan.md')).toContain('Add export');
  expect((await plan('bootstrap', start)).error.code).toBe('already_exists');
  expect(await plan('claim_task')).toMatchObject({ text: 'Write it', owner: 'test-agent', line_number: 3 });
  expect((await plan('claim_task', { line_number: 3 })).error.code).toBe('task_taken');
  await plan('update_task_status', { task_contains: 'write it', status: 'complete' });
  const done =
    '# Tasks\n\n- [x] Write it [status: complete] [owner: test-agent]\n- [ ] Write it again [status: non_started]\n';
  expect(read('.handy-coder/tasks.md')).toBe(done);

  const replaced = await plan('bootstrap', { user_task: 'Other work', overwrite: true });
  await invoke('undo_edit', { change_id: replaced.change_id });
  expect(read('.handy-coder/tasks.md')).toBe(done);
});

test('agents in separate processes lose no change, and never get the same task', async () => {
  const first = await planner();
  const { box, root } = first;
  const agents = [first, await planner({}, { box, root }), await planner({}, { box, root })];
  await first.plan('bootstrap', {
    user_task: 'Share',
    tasks: Array.from({ length: 24 }, (_, index) => `Task ${index}`),
  });
  const claims = await Promise.all(
    Array.from({ length: 24 }, async (_, index) => {
      const { plan } = agents[index % 3];
      const { line_number } = await plan('claim_task', { owner: `agent ${index}` });
      await plan('add_tasks', { tasks: [`Follow-up ${index}`] });
      await plan('update_task_status', { line_number, status: 'complete' });
      return line_number;
    }),
  );
  expect(new Set(claims).size).toBe(24);
  const { counts, tasks } = await first.plan('list_tasks', { status: 'complete' });
  expect(counts).toMatchObject({ complete: 24, non_started: 24, in_progress: 0 });
  expect(new Set(tasks.map(({ owner }: any) => owner)).size).toBe(24);
});

test("a person's own checklist changes in one line only", async () => {
  const lines = ['\uFEFF* [ ] Tax', '```', '- [ ] Tax example', '```', '  2. [X] Ticked [status: failed]', '- [ ] Tab'];
  const { plan, read } = await planner({ 'TODO.md': lines.join('\r\n') });
  const on = (action: string, rest = {}) => plan(action, { tasks_path: 'TODO.md', ...rest });
  expect((await on('list_tasks')).tasks.map(({ status }: any) => status)).toEqual([
    'non_started',
    'complete',
    'non_started',
  ]);
  await on('update_task_status', { task_contains: 'tax', status: 'failed' });
  await on('add_tasks', { tasks: ['New'] });
  expect(read('TODO.md')).toBe(
    [`${lines[0]} [status: failed]`, ...lines.slice(1), '- [ ] New [status: non_started]', ''].join('\r\n'),
  );

  const selectors = {
    invalid_selector: {},
    ambiguous_task_selector: { task_contains: 'Ta' },
    task_not_found: { task_contains: 'example' },
    invalid_task_format: { line_number: 3 },
    line_out_of_range: { line_number: 99 },
    path_escape: { line_number: 1, tasks_path: '../TODO.md' },
    missing_argument: { line_number: 1, status: undefined },
  };
  for (const [code, rest] of Object.entries(selectors)) {
    expect((await on('update_task_status', { status: 'complete', ...rest })).error.code).toBe(code);
  }
});

test('at the read level a list can be read but not changed', async () => {
  const { plan } = await planner({ '.handy-coder/tasks.md': '- [ ] One\n' }, { access: 'read' });
  expect((await plan('list_tasks')).tasks).toHaveLength(1);
  expect((await plan('claim_task')).error.code).toBe('access_denied');
});
