import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK, maskSecrets } from '../../shared/mask-secrets';
import { HARMLESS, SECRETS } from './secret-cases.js';

const filled = ([template, secret]: string[]) => template.replace('§', () => secret);

test('every secret of the table is masked, and nothing around it', () => {
  expect(SECRETS.map((entry) => maskSecrets(filled(entry)))).toEqual(
    SECRETS.map(([template]) => ({ text: template.replace('§', MASK), count: 1 })),
  );
});

test('prose and code stay as they are', () => {
  expect(HARMLESS.map((text) => maskSecrets(text).text)).toEqual(HARMLESS);
});

test('in any mix of lines, each keeps its number and its result, and masking twice changes nothing', () => {
  const lines = fc.array(
    fc.constantFrom(...SECRETS.map(filled), ...HARMLESS).filter((line) => !line.includes('-----')),
  );
  const property = fc.property(lines, fc.constantFrom('\n', '\r\n'), (chosen, lineEnd) => {
    const { text } = maskSecrets(chosen.join(lineEnd));
    expect(text).toBe(chosen.map((line) => maskSecrets(line).text).join(lineEnd));
    expect(maskSecrets(text)).toEqual({ text, count: 0 });
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('a key of many lines leaves as many', () => {
  const key = ['-----BEGIN PRIVATE KEY-----', 'Ab1+'.repeat(16), 'Ab1=', '-----END PRIVATE KEY-----'].join('\n');
  expect(maskSecrets(`a\n${key}\nb`).text).toBe(`a\n${MASK}\n\n\n\nb`);
});

test('a password in an address that was cut short is masked, and a port is not', () => {
  const cut = ['postgres://ann:swordf', 'http://localhost:3000', 'http://localhost:PORT'];
  expect(cut.map((text) => maskSecrets(text).text)).toEqual([`postgres://${MASK}`, ...cut.slice(1)]);
});

// Quadratic work on these would take minutes and run into the test's time limit.
test.each([
  'key=',
  'token="',
  'password:',
  '://a:',
  'sk-',
  'eyJ',
  '_eyJ',
  'curl ',
  '-eyJ',
  'redis-cli -a x ',
  'password: env',
  '${password:',
  '<password>',
  'password="a" ',
  'secret" {',
  'Private-Lines: 1 ',
  '$2b$12$',
  ' ',
  'api key ',
  '-----BEGIN PRIVATE KEY-----',
])('half a megabyte of %j is got through', (unit) => {
  expect(maskSecrets(`${unit.repeat(500_000 / unit.length)}\nend`).text).toMatch(/\nend$/);
});
