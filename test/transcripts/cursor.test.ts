import { expect, test } from 'vitest';
import { INTERRUPTED, PLAN, readerOf, REMINDER } from './support';

const read = readerOf('cursor');
const message = (role: string, block: object) => ({ role, message: { content: [block] } });
const user = (text: string) => message('user', { type: 'text', text });
const query = (text: string) => user(`<timestamp>Monday</timestamp>\n<user_query>\n${text}\n</user_query>`);
const says = (text: string) => message('assistant', { type: 'text', text });
const call = (name: string, input: object) => message('assistant', { type: 'tool_use', name, input });
const ended = (status: string, error?: string) => ({ type: 'turn_ended', status, error });

test('a turn without its context or our reminder', () => {
  expect(
    read([
      query('Raise the tax.'),
      user('<available_subagent_types>all</available_subagent_types>'),
      call('Shell', { command: 'npm test' }),
      says('Finished.\n\n[REDACTED]'),
      ended('success'),
      query(REMINDER),
      says('Saved.'),
      ended('success'),
    ]),
  ).toEqual({ request: 'Raise the tax.', words: 'Finished.', commands: [] });
});

test("changes are merged into an earlier turn's plan", () => {
  const first = PLAN.map(({ text }, id) => ({ id, content: text, status: 'pending' }));
  const changes = ['completed', 'in_progress'].map((status, id) => ({ id, status }));
  const earlier = [query('Plan it'), call('TodoWrite', { merge: false, todos: first })];
  expect(read([query('Do it'), call('TodoWrite', { merge: true, todos: changes })], earlier).plan).toEqual(PLAN);
});

test.for([
  [ended('aborted'), INTERRUPTED],
  [ended('error', 'User aborted request'), INTERRUPTED],
  [ended('error', 'Usage limit'), 'Usage limit'],
  [ended('error'), 'The turn ended in an error'],
])('%o is a failure', ([end, failure]) => {
  expect(read([query('Go'), end]).failure).toBe(failure);
});
