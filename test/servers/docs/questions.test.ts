import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { connectHttp, connectStdio, newClient } from '../../support/mcp';
import { modelServer, never, type Turn } from '../../support/model-server';
import { SAMPLE_FILES, sandbox } from '../../support/sandbox';

const query = 'How does chargeInvoice charge the card?';
const TEXT = 'It multiplies `total` by 1.2 [1].';

async function setUp(script: Turn[]) {
  const box = sandbox();
  const cwd = box.repository({
    ...SAMPLE_FILES,
    'src/card.ts': `// Charge the card.\nexport const token = 'ghp_${'a1'.repeat(15)}';\n`,
  });
  const { env, requests } = await modelServer(script);
  const connect = (bin = 'handover') => connectStdio(box, [bin, 'serve'], { cwd, env });
  const ask = (...args: string[]) => box.run(['handover', 'search', '--mode', 'qa', ...args], { cwd, env });
  return { box, cwd, requests, connect, ask };
}

test('the command prints a cited answer, with no index built beforehand and no secret sent', async () => {
  const { ask, requests } = await setUp([{ text: 'It adds tax [1, 40] to `rows[7]` in `applyTax` [41].' }]);
  expect((await ask(query)).stdout).toBe(
    'It adds tax [1] to `rows[7]` in `applyTax`.\n\nSources:\n[1] src/billing.ts:1-4  chargeInvoice\n\nNot found in the sources: rows[7], applyTax\n',
  );
  expect(JSON.stringify(requests[0].body)).toMatch(/total \* 1\.2.*REDACTED/);
  expect(JSON.stringify(requests[0].body)).not.toContain('ghp_');
});

test.for([
  ['no match', 'zebra quantum marmalade', TEXT, 0],
  ['a model that declines', query, '**INSUFFICIENT**', 1],
  ['a copy of the input', query, '<source number="1" path="src/billing.ts">', 1],
  ['a reply without a source', query, 'It probably uses a bank [77].', 1],
] as const)('%s is too thin', async ([, question, text, calls]) => {
  const { ask, requests } = await setUp([{ text }]);
  expect(JSON.parse((await ask(question, '--json')).stdout)).toMatchObject({
    ok: true,
    mode: 'qa',
    kind: 'clarification',
  });
  expect(requests).toHaveLength(calls);
});

test('with no model, every way in says how to add one', async () => {
  const { box, cwd } = await setUp([]);
  expect((await box.run(['handover', 'search', '--mode', 'qa', query], { cwd })).stderr).toMatch(
    /deckhand model use.*SEARCH_QA_UNAVAILABLE/,
  );
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd });
  expect((await agent.invoke('qa_stream_start', { query })).error.code).toBe('SEARCH_QA_UNAVAILABLE');
  expect((await agent.call('get_capabilities')).tools.qa_stream_start).toEqual({
    available: false,
    note: expect.stringContaining('deckhand model use'),
  });
});

test('handover publishes the four tools, and deckhand routes them', async () => {
  const { connect } = await setUp([{ text: TEXT }]);
  const [handover, deckhand] = [await connect(), await connect('deckhand')];
  const names = async (agent: typeof handover) => (await agent.client.listTools()).tools.map(({ name }) => name);
  expect((await names(handover)).filter((name) => name.startsWith('qa_stream_'))).toHaveLength(4);
  expect(await names(deckhand)).toHaveLength(11);
  expect((await deckhand.invoke('qa_stream_start', { query })).result.answer).toEqual({
    answer: TEXT,
    citations: [
      {
        number: 1,
        sourceFile: 'src/billing.ts',
        sectionPath: 'chargeInvoice',
        chunkIndex: 0,
        startLine: 1,
        endLine: 4,
      },
    ],
  });
});

test('tokens arrive before the end, and another connection resumes without a gap', async () => {
  let finish!: (value?: unknown) => void;
  const { connect, requests } = await setUp([{ text: TEXT, stop: new Promise((resolve) => (finish = resolve)) }]);
  const [first, second] = [await connect(), await connect()];
  const sessionId = 'mine';
  const { events } = await first.call('qa_stream_start', { query, sessionId, wait: false });
  const resume = async () => {
    const answer = await second.call('qa_stream_resume', { sessionId, lastAckSequence: events.length });
    events.push(...answer.events);
    return answer;
  };
  while (events.map(({ data }: any) => data.text).join('') !== TEXT) expect((await resume()).state).toBe('running');
  finish();
  expect(await resume()).toMatchObject({ state: 'completed', result: { kind: 'answer' } });
  expect(events.map(({ sequence }: any) => sequence)).toEqual(events.map((_: any, index: number) => index + 1));

  expect((await second.call('qa_stream_start', { query, sessionId })).state).toBe('completed');
  expect(requests).toHaveLength(1);
  expect((await second.call('qa_stream_start', { query: 'Other', sessionId })).error.code).toBe(
    'QA_STREAM_INVALID_INPUT',
  );
  expect((await second.call('qa_stream_status', { sessionId, lastAckSequence: 99 })).error.code).toBe(
    'QA_STREAM_SEQUENCE_MISMATCH',
  );
  expect((await second.call('qa_stream_status', { sessionId: 'other' })).error.code).toBe(
    'QA_STREAM_SESSION_NOT_FOUND',
  );
});

test('a progress token brings the events as notifications', async () => {
  const { connect } = await setUp([{ text: TEXT, stop: never }]);
  const agent = await connect();
  const cancel = new AbortController();
  const onprogress = ({ message }: any) => JSON.parse(message).kind === 'token' && cancel.abort();
  const call = agent.client.callTool({ name: 'qa_stream_start', arguments: { query, sessionId: 's' } }, undefined, {
    onprogress,
    signal: cancel.signal,
  });
  await expect(call).rejects.toThrow(/abort/i);
  await expect.poll(async () => (await agent.call('qa_stream_status', { sessionId: 's' })).state).toBe('cancelled');
});

test("over HTTP, the client's own model answers", async () => {
  const { box, cwd } = await setUp([]);
  const { output } = box.start(['handover', 'serve', '--transport', 'http', '--port', '0'], { cwd });
  await expect.poll(() => output.stderr).toContain('Ready:');
  const client = newClient('http-agent', { sampling: {} });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: 'theirs',
    role: 'assistant',
    content: { type: 'text', text: TEXT },
  }));
  const agent = await connectHttp(/Endpoint: (.*)/.exec(output.stderr)![1], undefined, client);
  expect((await agent.call('qa_stream_start', { query })).result).toMatchObject({
    model: 'sampling/client',
    answer: { answer: TEXT },
  });
});

test('cancelling stops the request, and a killed server leaves no session running', async () => {
  const { connect, requests } = await setUp([{ text: 'Half', stop: never }]);
  const [first, second] = [await connect(), await connect()];
  const { sessionId } = await first.call('qa_stream_start', { query, wait: false });
  await expect.poll(() => requests.length).toBe(1);
  expect(await second.call('qa_stream_cancel', { sessionId })).toMatchObject({
    state: 'cancelled',
    cancelledAt: expect.any(String),
  });
  await expect.poll(() => requests[0].closed).toBe(true);

  await first.call('qa_stream_start', { query, sessionId: 'orphan', wait: false });
  process.kill(first.pid, 'SIGKILL');
  await expect
    .poll(async () => (await second.call('qa_stream_status', { sessionId: 'orphan' })).error?.code)
    .toBe('QA_STREAM_ERROR');
});

test('a cut-off stream fails the session and keeps what arrived', async () => {
  const { connect } = await setUp([{ text: 'Half [1]', stop: 'end' }]);
  const { error } = await (await connect()).call('qa_stream_start', { query });
  expect(error).toMatchObject({ code: 'PROVIDER_BAD_RESPONSE', state: 'failed' });
  expect(error.events.at(-2).data.text).toBe('Half [1]');
});

test("a prompt carries the model's cited answer, or only leads if the model fails", async () => {
  const { connect } = await setUp([{ text: TEXT }, { status: 401 }]);
  const { client } = await connect();
  const prompt = async () =>
    JSON.stringify(
      await client.getPrompt({
        name: 'workflow_architecture_explainer',
        arguments: { branch: 'execution-flow', question: query },
      }),
    );
  expect(await prompt()).toMatch(/It multiplies.*\[1\] src\/billing.ts:1/);
  expect(await prompt()).toContain('Leads from the search');
});
