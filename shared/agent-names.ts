import { AGENT_ALIASES } from './known-clients';

/** A person, saving by hand. */
export const PERSON = 'cli';
/** A person, in the panel's console. */
export const PANEL_CLIENT = 'deckhand-panel';
export const UNKNOWN_AGENT = 'unknown';

export const AGENT_NAME = /^[\p{L}\p{N}_ .:/@+-]{1,64}$/u;

/** One spelling for each known agent. Other names stay as they are. */
export function canonicalAgent(name: string): string {
  const plain = name.trim().toLowerCase().replace(/[ _]/g, '-');
  if (plain === PERSON || plain === UNKNOWN_AGENT) return plain;
  const known = Object.entries(AGENT_ALIASES).find(([agent, aliases]) => agent === plain || aliases.includes(plain));
  return known?.[0] ?? (name.trim() || UNKNOWN_AGENT);
}
