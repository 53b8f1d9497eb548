import type { Handlers } from '@shared/contract/channel';
import type { settingsStoreChannels } from '@shared/contract/settings';
import { DeckhandError } from '@shared/errors';
import { DEFAULT_MODEL } from '@/models/embeddings/default-model';
import { parseChoice } from '@/models/language/choice';
import { acceptRiskyValues, notAccepted, type RiskyValue, riskyValues } from '@/platform/config/config-trust';
import { PROJECT_CONFIG_NAME, readProjectConfig } from '@/platform/config/project-config';
import { readSettings, updateSettings } from '@/platform/config/settings';
import { requireWorkspace } from '@/platform/config/workspaces';
import { dataFolder } from '@/platform/files/paths';
import {
  allowOrigin,
  chooseSearch,
  chosenEngine,
  disallowOrigin,
  hasBraveKey,
  removeBraveKey,
} from '@/platform/net/web-settings';
import { sha256 } from '@/platform/text/sha256';
import { tellParent } from '../children/parent.child';

const modelSettings = () => import('@/models/language/model-settings');

const fingerprintOf = (values: RiskyValue[]): string => sha256(JSON.stringify(values));

/** Nothing watches the keychain, so a change there has to be told. */
async function announced(change: Promise<unknown>): Promise<void> {
  await change;
  tellParent({ type: 'changed', topic: 'settings' });
}

export const settingsHandlers: Handlers<typeof settingsStoreChannels> = {
  'settings.get'() {
    const { embeddings, model, web } = readSettings();
    return {
      dataFolder: dataFolder(),
      embeddings: { ...embeddings, defaultModel: DEFAULT_MODEL, fromEnvironment: process.env.DECKHAND_EMBEDDINGS },
      model,
      web: {
        engine: chosenEngine(),
        searxngUrl: web.searxngUrl ?? web.formerSearxngUrl,
        allowedOrigins: web.allowedOrigins,
      },
    };
  },
  'embeddings.set': ({ enabled, model }) =>
    updateSettings(({ embeddings }) => void Object.assign(embeddings, { enabled, model: model.trim() || undefined })),
  'embeddings.useLocal': async () => (await import('@/models/embeddings/embedder-settings')).resetEmbedder(),
  'model.save': async ({ choice, key }) => announced((await modelSettings()).saveChoice(choice, key)),
  'model.keySource': async ({ choice }) => (await (await modelSettings()).keySource(choice)) ?? null,
  'model.removeKey': async ({ choice }) => announced((await modelSettings()).removeKey(choice)),
  async 'model.test'({ choice, key }) {
    const { modelOf } = await import('@/models/language/open-model');
    return (await modelSettings()).testModel(await modelOf(parseChoice(choice), { typedKey: key }));
  },
  'web.chooseSearch': (choice) => announced(chooseSearch(choice)),
  'web.hasBraveKey': () => hasBraveKey(),
  'web.removeBraveKey': () => announced(removeBraveKey()),
  'web.setOrigin': async ({ origin, allowed }) => void (await (allowed ? allowOrigin : disallowOrigin)(origin.trim())),
  'config.risky'({ root: path }) {
    const { root } = requireWorkspace(path);
    const config = readProjectConfig(root);
    const values = riskyValues(config);
    return {
      values: values.map(({ key, consequence }) => ({ key, consequence, accepted: !notAccepted(root, config, key) })),
      fingerprint: fingerprintOf(values),
    };
  },
  'config.accept'({ root: path, fingerprint }) {
    const { root } = requireWorkspace(path);
    const values = riskyValues(readProjectConfig(root));
    if (fingerprintOf(values) === fingerprint) return acceptRiskyValues(root, values);
    throw new DeckhandError('CONFIG_CHANGED', `${PROJECT_CONFIG_NAME} has just changed.`, 'Read its values again.');
  },
  'config.withdraw': ({ root }) => acceptRiskyValues(requireWorkspace(root).root, []),
};
