import { realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';

/** A folder named after one version, and the link that its package manager moves to the next. */
type Alias = [versioned: RegExp, link: string];

const HOMEBREW: Alias = [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'];

// nvm, fnm, Volta and asdf keep the old version, and their defaults can lead to one that our SQLite is not built for.
const NODE_ALIASES: Alias[] = [
  HOMEBREW,
  [/\/snap\/([^/]+)\/x?\d+\//, '/snap/$1/current/'],
  // mise
  [/([\\/]installs[\\/]node[\\/]\d+)\.\d+\.\d+(?=[\\/])/, '$1'],
  // Scoop
  [/(\\apps\\nodejs[^\\]*\\)\d[^\\]*/, '$1current'],
];

const PACKAGE_ALIASES: Alias[] = [
  HOMEBREW,
  // pnpm
  [/([\\/]node_modules)?[\\/]\.pnpm[\\/][^\\/]+(?=[\\/]node_modules[\\/])/, ''],
  // mise
  [/([\\/]installs[\\/]npm-[^\\/]+[\\/])\d[^\\/]*/, '$1latest'],
];

function nixProfiles(): string[] {
  const [home, user] = [homedir(), userInfo().username];
  return [
    join(home, '.nix-profile'),
    join(home, '.local/state/nix/profile'),
    `/etc/profiles/per-user/${user}`,
    '/run/current-system/sw',
    '/nix/var/nix/profiles/default',
  ];
}

function leadsTo(link: string, path: string): boolean {
  try {
    return realpathSync.native(link) === realpathSync.native(path);
  } catch {
    return false;
  }
}

function lasting(path: string, aliases: Alias[], others: string[] = []): string {
  const links = aliases.flatMap(([versioned, link]) => (versioned.test(path) ? path.replace(versioned, link) : []));
  return [...links, ...others].find((link) => leadsTo(link, path)) ?? path;
}

// Node resolves links in its own path and its script's. These go by the path alone, and never by PATH, so that the
// panel and a terminal agree on what an entry should say.

export function lastingNode(node: string): string {
  const profiles = node.includes('/nix/store/') ? nixProfiles() : [];
  return lasting(
    node,
    NODE_ALIASES,
    profiles.map((profile) => join(profile, 'bin/node')),
  );
}

export const lastingScript = (script: string): string => lasting(script, PACKAGE_ALIASES);
