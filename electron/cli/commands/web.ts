import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import {
  allowOrigin,
  chooseSearch,
  chosenEngine,
  disallowOrigin,
  hasBraveKey,
  removeBraveKey,
  type SearchChoice,
} from '@/platform/net/web-settings';
import { print, printJson } from '../terminal/output';
import { confirmKeyRemoval, readKey } from '../terminal/read-key';
import { refuseAgents } from '../terminal/user-only';

export function status({ json }: { json?: boolean }): void {
  const { allowedOrigins, searxngUrl } = readSettings().web;
  if (json) return printJson({ ok: true, allowedOrigins, engine: chosenEngine(), searxngUrl });
  print(`Search engine: ${chosenEngine()}${searxngUrl ? ` at ${searxngUrl}` : ''}`);
  print(`Allowed local origins: ${allowedOrigins.join(', ') || 'none'}`);
}

export async function allow(origin: string): Promise<void> {
  refuseAgents();
  print(`The web tools may now reach ${await allowOrigin(origin)}.`);
}

export async function disallow(origin: string): Promise<void> {
  print(`${await disallowOrigin(origin)} is no longer an allowed origin.`);
}

async function readBraveKey(): Promise<string> {
  return readKey((await hasBraveKey()) ? 'Press Enter to use the stored key, or paste a new one' : undefined);
}

export async function removeKey(): Promise<void> {
  refuseAgents();
  await confirmKeyRemoval('Brave');
  await removeBraveKey();
  const isInUse = chosenEngine() === 'brave';
  print(
    `Removed from the keychain.${isInUse ? ' Searches fail until you run `deckhand web search-engine` again.' : ''}`,
  );
}

export async function searchEngine(engine: SearchChoice['engine'], url: string | undefined): Promise<void> {
  refuseAgents();
  if ((engine === 'searxng') !== (url !== undefined)) {
    throw new DeckhandError(
      'invalid_arguments',
      'searxng takes an address, and the other engines take nothing.',
      'For example: deckhand web search-engine searxng http://localhost:8080',
    );
  }
  await chooseSearch(engine === 'brave' ? { engine, key: await readBraveKey() } : { engine, url: url ?? '' });
  print(`Searches now go to ${url ?? engine}.`);
}
