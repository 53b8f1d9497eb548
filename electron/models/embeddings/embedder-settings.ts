import { updateSettings } from '@/platform/config/settings';
import type { Keychain } from '@/platform/secrets/keychain';
import { parseChoice, type RawChoice } from '../language/choice';
import { remoteEmbedding } from './remote-choice';

/** Saves a provider's embedding model for every workspace, once it has embedded a word. Returns its name. */
export async function saveEmbedder(raw: RawChoice, keychain?: Keychain): Promise<string> {
  const choice = parseChoice(raw);
  const remote = remoteEmbedding(choice);
  const embedder = await (await import('./remote-embedder')).openRemoteEmbedder(remote, keychain);
  await embedder.embed(['ready']);
  await updateSettings((settings) => void Object.assign(settings.embeddings, { enabled: true, remote: choice }));
  return remote.id;
}

export function resetEmbedder(): Promise<void> {
  return updateSettings((settings) => void Object.assign(settings.embeddings, { enabled: true, remote: undefined }));
}
