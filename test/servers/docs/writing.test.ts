import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio, finishedJob } from '../../support/mcp';
import { modelServer, type Seen, type Turn } from '../../support/model-server';
import { SAMPLE_FILES, sandbox, writeFiles } from '../../support/sandbox';

const FILES = {
  ...SAMPLE_FILES,
  Dockerfile: 'FROM node:20\nCMD ["node", "shop.js"]\n',
  'src/keys.ts': `export const token = 'ghp_${'a1'.repeat(15)}';\n`,
};
const promptOf = ({ body }: Seen): string => body.messages.at(-1).content;
const reply = (...claims: object[]): Turn => ({ text: JSON.stringify({ claims }) });

/** One true claim: it quotes the first line of the last file that it was shown. */
function truthful(seen: Seen): Turn {
  const [, path, evidence] = [...promptOf(seen).matchAll(/<file path="(.+)">\n(.+)/g)].at(-1)!;
  return reply({ text: 'This part matters.', path, evidence });
}

async function setUp(script: Parameters<typeof modelServer>[0] = truthful) {
  const box = sandbox();
  const cwd = box.repository(FILES);
  const server = await modelServer(script);
  const flags = ['--provider', 'custom', '--model', 'small', '--base-url', server.url];
  const handover = (...args: string[]) => box.run(['handover', ...args], { cwd });
  const document = (name: string) => readFileSync(join(cwd, 'handover', `${name}.md`), 'utf8');
  return {
    box,
    cwd,
    ...server,
    flags,
    handover,
    document,
    generate: (...args: string[]) => handover('generate', ...flags, ...args),
  };
}

test('adds explanation to six documents, which stay fresh and survive a run with no model', async () => {
  const { generate, handover, document, requests } = await setUp();
  expect(await generate()).toMatchObject({ code: 0, stderr: expect.stringContaining('8 rounds to ask') });
  const written = [
    '01-PROJECT-OVERVIEW',
    '03-ARCHITECTURE',
    '05-FEATURES',
    '06-MODULES',
    '09-EDGE-CASES-AND-GOTCHAS',
    '13-DEPLOYMENT',
  ];
  for (const name of written)
    expect(document(name)).toMatch(/status: complete\n[^]*Written by `custom\/small`:\n\n- This part matters\. — \[`/);
  expect(document('07-DEPENDENCIES')).toContain('status: static-only');
  expect(JSON.stringify(requests)).not.toContain('ghp_');

  expect((await handover('check')).code).toBe(0);
  await handover('generate');
  expect(document('03-ARCHITECTURE')).toContain('This part matters.');
  await handover('generate', '--static-only');
  expect(document('03-ARCHITECTURE')).not.toContain('This part matters.');
});

test('drops each kind of unsupported claim, after one more try', async () => {
  const at = { path: 'src/billing.ts', evidence: 'chargeInvoice' };
  const { generate, document, requests } = await setUp([
    reply(
      { text: 'Kept: `checkout` in src/cart.ts calls `chargeInvoice()` <img src=x>.', ...at },
      { text: 'Kept by its words.', ...at, evidence: 'total * 1.2' },
      { text: 'Wrong file.', ...at, path: 'src/tax.ts' },
      { text: 'Wrong symbol.', ...at, evidence: 'chargeInv' },
      { text: 'Wrong name `refundAll`.', ...at },
      { text: 'Wrong bare name refund_all.', ...at },
      { text: 'Wrong path src/tax/rates.ts.', ...at },
    ),
  ]);
  const { explanation } = JSON.parse((await generate('--only', 'arch', '--json')).stdout);
  expect(explanation.rounds).toMatchObject([{ name: 'architecture', claims: 2, dropped: { length: 5 } }]);
  expect(document('03-ARCHITECTURE')).toMatch(
    /\\<img src=x>\. — \[`src\/billing.ts:2`.*\n- Kept by its words\. — \[`src\/billing.ts:3`/,
  );
  expect(document('03-ARCHITECTURE')).not.toContain('Wrong');
  expect(requests.map((seen) => promptOf(seen).includes('refundAll'))).toEqual([false, true]);
});

test('an edit pays only for the rounds that saw it, and moved code pays nothing', async () => {
  const { cwd, generate, handover, flags, document, requests } = await setUp();
  await generate();
  const billing = SAMPLE_FILES['src/billing.ts'];
  writeFiles(cwd, { 'src/billing.ts': `\n\n${billing}` });
  expect((await generate()).stderr).toContain('0 rounds to ask, 8 cached');
  expect(document('06-MODULES')).toContain('This part matters. — [`src/billing.ts:3`]');

  writeFiles(cwd, { 'src/billing.ts': billing.replace('1.2', '1.25') });
  const { rounds } = JSON.parse((await handover('estimate', ...flags, '--json')).stdout);
  expect(rounds.filter(({ cached }: any) => !cached).map(({ name }: any) => name)).toEqual([
    'module src/billing.ts',
    'edge-cases',
  ]);
  await generate();
  expect(requests).toHaveLength(10);
});

test('estimate and --dry-run show the cost, and need no key and no request', async () => {
  const { cwd, handover, url, requests } = await setUp();
  const flags = ['--provider', 'anthropic', '--base-url', url];
  const cost = /claude-opus-5-5: 8 rounds to ask, 0 cached; about [\d,]+ tokens in and 5,600 out \(about \$0\.1\d\)/;
  expect((await handover('estimate', ...flags)).stdout).toMatch(cost);
  expect((await handover('generate', '--dry-run', ...flags)).stdout).toMatch(cost);
  expect([requests, existsSync(join(cwd, 'handover'))]).toEqual([[], false]);
});

test('a malformed round keeps the static text, says so and fails the command', async () => {
  let isBroken = true;
  const { generate, document, requests } = await setUp((seen) =>
    isBroken && promptOf(seen).includes('work together') ? { text: '{"claims": [{"te' } : truthful(seen),
  );
  expect(await generate()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 of 8 rounds failed \(architecture\)[^]*PROVIDER_INVALID_OUTPUT/),
  });
  expect(document('03-ARCHITECTURE')).toMatch(
    /status: partial\n[^]*ai_rounds_failed: \{"architecture":"PROVIDER_INVALID_OUTPUT"\}\n[^]*billing/,
  );
  expect(document('05-FEATURES')).toContain('status: complete');
  isBroken = false;
  expect((await generate()).code).toBe(0);
  expect(requests).toHaveLength(10);
});

test('a refused key is not tried for every round', async () => {
  const { generate, document, requests } = await setUp([{ status: 401 }]);
  expect(await generate()).toMatchObject({ code: 1, stderr: expect.stringContaining('PROVIDER_AUTH_FAILED') });
  expect(requests).toHaveLength(1);
  expect(document('06-MODULES')).toContain('status: partial');
});

test('a provider that fails outright leaves earlier writing in place, and the front matter says so', async () => {
  const { generate, handover, document, close } = await setUp();
  await generate('--only', 'arch');
  const complete = document('03-ARCHITECTURE');
  close();
  for (const _ of [1, 2]) {
    const failed = await generate('--only', 'arch', '--no-cache');
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('PROVIDER_UNREACHABLE') });
    expect(document('03-ARCHITECTURE')).toMatch(
      /status: partial\n.*\n.*\nai_rounds_failed: \{"architecture":"PROVIDER_UNREACHABLE"\}\nsource_hash[^]*This part matters/,
    );
  }
  await handover('generate');
  expect(document('03-ARCHITECTURE')).toContain('This part matters.');
  await generate('--only', 'arch');
  expect(document('03-ARCHITECTURE')).toBe(complete);
});

test("a repository's unaccepted provider is not asked", async () => {
  const { cwd, handover, url, requests } = await setUp();
  writeFiles(cwd, { '.handover.yml': `provider: custom\nmodel: small\nbaseUrl: ${url}\n` });
  expect(await handover('generate')).toMatchObject({ code: 0, stderr: expect.stringContaining('handover trust') });
  expect(requests).toEqual([]);
});

test('a job uses the saved model, but not above the cost threshold', async () => {
  const { box, cwd, url, document, requests } = await setUp();
  await box.run(['deckhand', 'model', 'use', 'custom', '--model', 'gpt-4o', '--base-url', url]);
  const agent = await connectStdio(box, ['handover', 'serve'], { cwd });
  const regenerate = async () => finishedJob(agent, (await agent.call('regenerate_docs', { target: 'docs' })).jobId);
  writeFiles(cwd, { '.handover.yml': 'costWarningThreshold: 0.01\n' });
  expect(JSON.stringify(await regenerate())).toContain('handover generate --yes');
  expect(requests).toEqual([]);
  writeFiles(cwd, { '.handover.yml': '' });
  await regenerate();
  expect(document('03-ARCHITECTURE')).toContain('This part matters.');
});
