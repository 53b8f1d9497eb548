import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelServer } from '../support/model-server';
import { expectAccessible, startPanel } from '../support/panel';
import { sandbox, writeFiles } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';
import { openScreen } from './open-screen';

test("only a Save that succeeds replaces a model's key, and removing it asks", async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const { url, requests } = await modelServer(({ headers }) =>
    headers.authorization.includes('wrong') ? { status: 401 } : { text: 'OK' },
  );
  await box.run(['deckhand', 'model', 'use', 'custom', '--model', 'tiny', '--base-url', url]);
  await box.run(['deckhand', 'model', 'key'], { input: 'working-key' });
  const { page, button, confirm, sees } = await openScreen(context, box, box.repository(), 'Settings');
  const save = page.getByRole('listitem', { name: 'Language model' }).getByRole('button', { name: 'Save' });

  await page.getByLabel('API key').fill('wrong-key');
  await button('Test').click();
  await sees('refused the key');
  await page.getByLabel('Model', { exact: true }).fill('');
  await save.click();
  await sees('has no default model');
  expect(keyring.secrets()).toEqual(['working-key']);

  await page.getByLabel('Model', { exact: true }).fill('tiny');
  await page.getByLabel('API key').fill('next-key');
  await button('Test').click();
  await sees('custom/tiny answered');
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer wrong-key', 'Bearer next-key']);
  expect(keyring.secrets()).toEqual(['working-key']);
  await save.click();
  await expect.poll(keyring.secrets).toEqual(['next-key']);

  await button('Remove key').click();
  await expectAccessible(page);
  await confirm('Cancel');
  expect(keyring.secrets()).toEqual(['next-key']);
  await button('Remove key').click();
  await confirm('Remove');
  await sees('Goes into the OS keychain');
  expect(keyring.secrets()).toEqual([]);
});

test("trying another search engine loses neither Brave's key nor SearXNG's address", async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  await box.run(['deckhand', 'web', 'search-engine', 'searxng', 'http://localhost:8080']);
  await box.run(['deckhand', 'web', 'search-engine', 'brave'], { input: 'BSA-working' });
  const { page, button, confirm, sees } = await openScreen(context, box, box.repository(), 'Settings');
  const choose = (name: string) => page.getByRole('radio', { name }).click();

  await choose('DuckDuckGo');
  await sees('searches go to DuckDuckGo');
  await choose('SearXNG');
  expect(await page.getByLabel('Address of SearXNG').inputValue()).toBe('http://localhost:8080/');
  await choose('Brave');
  await page.getByRole('listitem', { name: 'Web search' }).getByRole('button', { name: 'Save' }).click();
  await sees('searches go to Brave');
  expect(keyring.secrets()).toEqual(['BSA-working']);

  await button('Remove key').click();
  await sees('Searches fail until');
  await confirm('Remove');
  await expect.poll(keyring.secrets).toEqual([]);
});

test('a key is put back when its setting cannot be saved', async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const { ask, request } = await startPanel(box);
  await ask('model.save', { choice: { provider: 'openai' }, key: 'working-key' });
  writeFiles(box.data, { 'settings.json': `${readFileSync(join(box.data, 'settings.json'))},` });
  const replies = [
    await request('model.save', { choice: { provider: 'openai' }, key: 'other-key' }),
    await request('web.chooseSearch', { engine: 'brave', key: 'BSA-other' }),
  ];
  expect(replies.map(({ error }) => error.code)).toEqual(['SETTINGS_INVALID', 'SETTINGS_INVALID']);
  expect(keyring.secrets()).toEqual(['working-key']);
});
