import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readProjectConfig } from '@/platform/config/project-config';
import { scratchFolder, writeFiles } from '../support/sandbox';

const configOf = (content: string | Buffer) =>
  readProjectConfig(writeFiles(scratchFolder(), { '.handover.yml': content }));

test.each([
  'serve:\n  http:\n    port: 8080\n',
  '\uFEFFserve:\r\n  http:\r\n    port: 8080\r\n',
  '---\nprovider: openai\nserve:\n  transport:\n  http:\n    port: 8080 # mine\n    allowedOrigins:\n',
])('%j sets the port', (content) => {
  expect(configOf(content).serve).toEqual({ transport: 'stdio', http: { port: 8080 } });
});

test.each([
  ['serve:\n\thttp: {}', /Tabs are not allowed.* line 2/],
  ['serve: {http: {port: 99999}}', /serve\.http\.port: must be a whole number/],
  ['serve: {http: {allowedOrigins: [a.test]}}', /serve\.http\.allowedOrigins\[0\]: must be a scheme/],
  ['serve: {http: {auth: {tokn: x}}}', /serve\.http\.auth: .*tokn/],
  ['serve: {http: {auth: {token: 1234}}}', /serve\.http\.auth\.token: must be text/],
  ['Exclude: [private]', /Exclude must be spelt exclude/],
  ['project: {team_size: 3}', /team_size must be spelt teamSize/],
  ['exclude:\n  - *.log', /not valid YAML.*alias.* at line 2, column 5/],
  [Buffer.alloc(70_000, '['), /under 64 KiB/],
  [Buffer.from('\uFEFFserve:', 'utf16le'), /not UTF-8/],
])('%j is refused with its cause', (content, cause) => {
  expect(() => configOf(content)).toThrow(cause);
});

test('values are accepted as people write them', () => {
  expect(configOf('serve:\r  transport: HTTP\r  http:\r    port: "8123"\rembedding:\r  mode: Off\r')).toMatchObject({
    serve: { transport: 'http', http: { port: 8123 } },
    embedding: { mode: 'off' },
    output: 'handover',
  });
  expect(configOf(String.raw`exclude: [src\old\**, 'app/\[id\]']`).exclude).toEqual(['src/old/**', 'app/\\[id\\]']);
  expect(configOf('output: ./docs/generated/').output).toBe('docs/generated');
});

test('a file with the longer extension is not passed over in silence', () => {
  expect(() => readProjectConfig(writeFiles(scratchFolder(), { '.handover.yaml': '' }))).toThrow('.handover.yaml');
});

test.for(['..', '.', '/tmp', '.git/hooks', 'link/docs'])('output may not be %s', (output) => {
  const root = scratchFolder();
  symlinkSync(scratchFolder(), join(root, 'link'));
  expect(() => readProjectConfig(writeFiles(root, { '.handover.yml': `output: ${output}` }))).toThrow('output');
});

test.each(['*zebra0123', '|zebra0123', '"\\Uzebra0123"', '[a] zebra0123', 'zebra0123: a: b'])(
  'the error about a token of %s does not repeat it',
  (token) => {
    const root = writeFiles(scratchFolder(), {
      '.handover.yml': `serve:\n  http:\n    auth:\n      token: ${token}\n`,
    });
    expect(() => readProjectConfig(root)).toThrow(/^(?!.*zebra).*is not valid YAML/s);
  },
);
