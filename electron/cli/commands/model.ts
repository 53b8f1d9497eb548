import { realpathSync } from 'node:fs';
import { PROVIDERS } from '@shared/model-providers';
import { resetEmbedder, saveEmbedder } from '@/models/embeddings/embedder-settings';
import { chooseModel, type RawChoice } from '@/models/language/choice';
import { keySource, removeKey, saveChoice, storeKey, testModel } from '@/models/language/model-settings';
import { modelAvailability, openModel } from '@/models/language/open-model';
import { print, printJson } from '../terminal/output';
import { confirmKeyRemoval, readKey } from '../terminal/read-key';
import { refuseAgents } from '../terminal/user-only';

const here = (): string => realpathSync.native('.');

export async function show({ json }: { json?: boolean }): Promise<void> {
  const { choice, source, refusal } = chooseModel(here());
  const { available, note } = await modelAvailability(here());
  const key = available ? await keySource(choice) : undefined;
  if (json) return printJson({ ok: true, available, note, ...choice, source, key, ignored: refusal?.message });
  print(note);
  if (!available) return;
  print(`Chosen in: ${source}`);
  if (choice.baseUrl) print(`Address: ${choice.baseUrl}`);
  const { keyVariables, keyOptional } = PROVIDERS[choice.provider ?? 'none'];
  if (key || (keyVariables && !keyOptional)) print(`Key: ${key ?? 'none; store one with `deckhand model key`'}`);
  if (refusal) print(`Not used: ${refusal.message}`);
}

export async function use(raw: RawChoice): Promise<void> {
  refuseAgents();
  const choice = await saveChoice(raw);
  const { label, keyVariables, keyOptional } = PROVIDERS[choice.provider ?? 'none'];
  print(`Saved: ${label}.`);
  if (choice.provider === 'none' || choice.provider === 'sampling') return;
  const needsKey = keyVariables && !keyOptional && !(await keySource(choice));
  print(needsKey ? 'Next, store its key with `deckhand model key`.' : 'Check it with `deckhand model test`.');
}

export async function key({ remove, ...flags }: RawChoice & { remove?: boolean }): Promise<void> {
  refuseAgents();
  const { choice } = chooseModel(here(), flags);
  // The folder or a variable may have chosen the provider, so say whose key this is.
  const owner = PROVIDERS[choice.provider ?? 'none'].label;
  if (remove) {
    await confirmKeyRemoval(owner);
    await removeKey(choice);
    return print('Removed from the keychain.');
  }
  await storeKey(choice, await readKey(`Paste the key for ${owner}, to replace any stored one`));
  print('Stored in the keychain. Check it with `deckhand model test`.');
}

export async function test({ json, ...flags }: RawChoice & { json?: boolean }): Promise<void> {
  const result = await testModel(await openModel(here(), { flags }));
  if (json) return printJson({ ok: true, ...result });
  const { model, reply, durationMs, usage } = result;
  print(
    `${model} replied ${JSON.stringify(reply)} in ${durationMs} ms (${usage.inputTokens} tokens in, ${usage.outputTokens} out).`,
  );
}

export async function embeddings(raw: RawChoice): Promise<void> {
  refuseAgents();
  if (raw.provider === 'built-in') {
    await resetEmbedder();
    return print('Saved: the built-in model.');
  }
  print(`Saved: ${await saveEmbedder(raw)}. Each workspace is embedded again when it is next searched or reindexed.`);
}
