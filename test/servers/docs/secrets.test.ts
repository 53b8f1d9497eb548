import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio } from '../../support/mcp';
import { modelServer } from '../../support/model-server';
import { project } from './sample-project';

// Every secret here starts with `zebra`, and nothing else does.
const SOURCES = {
  'shop/settings.py': 'import os\n\nSECRET_KEY = os.environ.get("SECRET_KEY", "zebraflask")\n',
  'src/auth.ts': "export const apiSecret = process.env.API_SECRET || 'zebranode';\n",
  'wp-config.php': "<?php\ndefine('DB_PASSWORD', 'zebrapress');\n",
  'k8s/pod.yaml': 'env:\n  - name: DB_PASSWORD\n    value: zebrapod\n',
  'k8s/secret.yaml': 'apiVersion: v1\nkind: Secret\nstringData:\n  dsn: zebradata\n',
  'web.config': [
    '<add name="Shop" connectionString="Server=db;User ID=sa;Password=zebrasql" />',
    '<add key="SmtpPassword" value="zebramail" />',
  ].join('\n'),
  kubeconfig: `kind: Config\nusers:\n- user:\n    client-key-data: zebra${'Ab1+'.repeat(10)}\n`,
  'deploy.ppk': `PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\nzebra${'Ab1+'.repeat(10)}\n`,
};

const MANIFESTS = {
  'package.json': JSON.stringify({
    name: 'shop',
    description: 'A shop whose admin password is zebra123.',
    scripts: { start: 'redis-cli -a zebraredis flushall && node src/auth.ts' },
    dependencies: { ui: 'git+https://ann:zebragit@example.com/ui.git', kit: 'catalog:' },
  }),
  'pnpm-workspace.yaml': 'catalog:\n  kit: https://ann:zebracatalog@example.com/kit.tgz\n',
  'README.md':
    '# Shop\n\nShop is a web store.\n\n## Install\n\n```sh\nnpm install\nmongosh -u ann -p zebramongo\n```\n',
  Dockerfile: 'FROM redis\nCMD ["redis-server", "--requirepass", "zebradocker"]\n',
  Makefile: 'test:\n\tsqlcmd -U sa -P zebramake -i test.sql\n',
  '.github/workflows/ci.yml':
    'name: CI\non: push\njobs:\n  test:\n    steps:\n      - run: sshpass -p zebraci ssh db npm test\n',
};

function secretsIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files).not.toEqual([]);
  return files.flatMap(({ parentPath, name }) =>
    (readFileSync(join(parentPath, name), 'latin1').match(/zebra\w*/gi) ?? []).map((found) => `${name}: ${found}`),
  );
}

test('defaults in code, name and value pairs and key files reach neither search, nor memory, nor the disk', async () => {
  const { box, cwd } = project(SOURCES);
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd });
  const found = await agent.call('semantic_search', { query: 'secret key password', limit: 20 });
  found.results.push(...(await agent.call('semantic_search', { query: 'pod DB_PASSWORD' })).results);
  expect(found.results.map(({ source }) => source)).toEqual(
    expect.arrayContaining(['shop/settings.py', 'src/auth.ts', 'wp-config.php', 'k8s/pod.yaml', 'web.config']),
  );
  const summary = Object.values(SOURCES).join('\n---\n');
  expect(
    await agent.call('memory_save', { project_path: cwd, summary, next_actions: 'Rotate them.', agent: 'test' }),
  ).toMatchObject({ ok: true });
  const answers = JSON.stringify([found, await agent.call('memory_get', { project_path: cwd })]);
  expect(answers).toContain("define('DB_PASSWORD', '[REDACTED]')");
  expect(answers).not.toContain('zebra');
  await agent.client.close();
  expect(secretsIn(box.data)).toEqual([]);
});

test('passwords in scripts and addresses reach no document, report, resource or model', async () => {
  const { box, cwd, handover, text } = project({ ...SOURCES, ...MANIFESTS });
  const model = await modelServer(() => ({ text: '{"claims":[]}' }));
  await handover('generate', '--provider', 'custom', '--model', 'small', '--base-url', model.url);
  expect(text('02')).toContain('redis-cli -a [REDACTED] flushall');
  expect(model.requests.length).toBeGreaterThan(0);

  const report = (await handover('analyze', '--json')).stdout;
  expect(JSON.parse(report).dependencies.manifests[0].dependencies.map(({ version }) => version)).toEqual([
    'git+https://[REDACTED]@example.com/ui.git',
    'https://[REDACTED]@example.com/kit.tgz',
  ]);
  const { client } = await connectStdio(box, ['deckhand', 'serve'], { cwd });
  const resource = await client.readResource({ uri: 'handover://analysis/dependency-graph' });
  expect(JSON.stringify([report, resource, model.requests.map(({ body }) => body)]).match(/zebra\w*/g)).toBeNull();
  expect([...secretsIn(join(cwd, 'handover')), ...secretsIn(box.data)]).toEqual([]);
});
