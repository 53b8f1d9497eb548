import { expect, test } from 'vitest';
import { KEY, LEAK, project } from './project';

test('matches, context lines and cut lines are masked', async () => {
  const { invoke } = await project({
    'prod.env': 'DB_HOST=zebra.internal\r\nDB_NAME=zebra\r\nEMPTY=\r\n',
    'notes.md': `${KEY}DB_NOTES\n`,
    'min.js': `DB_;${'x'.repeat(478)};password="zebra-1234-zebra-5678";${'y'.repeat(100)}\n`,
  });
  const answer = await invoke('search_text', { query: 'DB_', context_lines: 3 });
  expect(JSON.stringify(answer)).not.toMatch(LEAK);
  expect(answer.matches.map(({ path, line }: any) => `${path}:${line}`)).toEqual([
    'min.js:1',
    'notes.md:15',
    'prod.env:1',
    'prod.env:2',
  ]);
  expect(answer.matches[0].text).toMatch(/password="\[REDACT.* omitted end of long line\]$/);
  expect(answer.matches[2]).toMatchObject({
    text: 'DB_HOST=[REDACTED]',
    context_after: ['DB_NAME=[REDACTED]', 'EMPTY='],
  });
  expect(answer.secrets_masked).toContain('reveal_secrets');
  for (const query of ['^\\w+=.+$', '^\\w+[:=]\\S+', '^DB_\\w+=[^"]+']) {
    expect((await invoke('search_text', { query, path_glob: '*.env' })).matches).toHaveLength(2);
  }
  expect(await invoke('search_text', { query: 'zebra' })).toMatchObject({
    matches: [],
    total_matches_seen: 0,
    hint: expect.stringContaining('not searched'),
  });
});

test('a search and an edit answer the same whatever a secret is', async () => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`src/${n}.txt`, 'common [REDACTED]\n']));
  const { write, invoke } = await project(many);
  const patterns = [
    'KEY=a',
    'KEY=[^a]',
    'KEY=[a-m]',
    'KEY=\\D',
    'KEY=(?!a)',
    'KEY=(?=a)',
    'KEY=(?-u:[^a])',
    '(?x)KEY=[ ^a]',
    'KEY=[b-\\x{10FFFF}]',
    'REDACTED|KEY=a',
    'KEY=$|KEY=a',
    'KEY=.$|KEY=a',
    'KEY=.{10}$|KEY=a',
    'common|KEY=a',
    'KEY=.+',
  ];
  async function answersFor(value: string) {
    write({ 'z.env': `KEY=${value}\n` });
    const answers = [];
    for (const pattern of patterns) {
      const edits = [{ path: 'z.env', pattern, replacement: 'KEY=new' }];
      answers.push(
        await invoke('search_text', { query: pattern, max_results: 1 }),
        await invoke('search_text', { query: pattern, path_glob: 'z.env' }),
        await invoke('apply_edits', { edits, dry_run: true }),
      );
    }
    return [...answers, await invoke('search_text', { query: 'KEY=a', is_regex: false })];
  }
  const first = await answersFor('abcdef');
  expect(await answersFor('zyxwvu')).toEqual(first);
  expect(await answersFor('123456')).toEqual(first);
});

test('pages are whole and in order, also behind many matches inside secrets', async () => {
  const lines = (count: number, line: string) => `${line}\n`.repeat(count);
  const { invoke } = await project({ 'a.env': lines(2000, 'HOST=needle'), 'b.txt': lines(250, 'needle') });
  const seen: number[] = [];
  const counts: object[] = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await invoke('search_text', { query: 'needle', offset });
    seen.push(...page.matches.map(({ path, line }: any) => (path === 'b.txt' ? line : -1)));
    counts.push([page.total_matches_seen, page.counting_stopped]);
    offset = page.next_offset;
  }
  expect(seen).toEqual(Array.from({ length: 250 }, (_, index) => index + 1));
  expect(counts).toEqual([
    [101, true],
    [201, true],
    [250, undefined],
  ]);
});
