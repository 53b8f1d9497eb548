import { SERVER_NAMES, type ServerName } from '@shared/server-names';
import { dataFolder, defaultDataFolder } from '@/platform/files/paths';
import { lastingCommand } from '@/platform/processes/runtime';

// Every command that is written into a client comes from this file.

export const ENTRY_NAME = 'deckhand';

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface ServeChoices {
  servers: readonly ServerName[];
  /** Set if the server must keep to one workspace. */
  root?: string | undefined;
  /** Arguments and variables that the user added by hand. */
  extraArgs: string[];
  extraEnv: Record<string, string>;
}

export const HOOK_EVENTS = [
  'session-start',
  'prompt',
  'before-tool',
  'after-tool',
  'tool-failed',
  'question',
  'progress',
  'stop',
  'stop-failed',
  'session-end',
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** Clients pass on few variables and no useful PATH, so the command needs neither. */
function deckhand(...args: string[]): Launch {
  // On Linux a client may have an XDG_DATA_HOME of its own, as VS Code's snap does, which would split the memory.
  const namesFolder = process.platform === 'linux' || dataFolder() !== defaultDataFolder();
  const [command, script] = lastingCommand('deckhand');
  return { command, args: [script, ...args], ...(namesFolder && { env: { DECKHAND_HOME: dataFolder() } }) };
}

export function serverLaunch({ servers, root, extraArgs, extraEnv }: ServeChoices): Launch {
  const launch = deckhand(
    'serve',
    ...(servers.length < SERVER_NAMES.length ? ['--servers', servers.join()] : []),
    ...(root ? ['--root', root] : []),
    ...extraArgs,
  );
  const env = { ...extraEnv, ...launch.env };
  return { ...launch, ...(Object.keys(env).length > 0 && { env }) };
}

/** `serverLaunch` reversed, for a command of any installation. */
export function serveChoicesOf({ args, env = {} }: Launch): ServeChoices {
  const extraArgs = args.includes('serve') ? args.slice(args.indexOf('serve') + 1) : [];
  const take = (flag: string): string | undefined =>
    extraArgs.includes(flag) ? extraArgs.splice(extraArgs.indexOf(flag), 2)[1] : undefined;
  const named = take('--servers')?.split(',');
  const servers = SERVER_NAMES.filter((name) => named?.includes(name));
  const { DECKHAND_HOME: _, ...extraEnv } = env;
  return { servers: servers.length > 0 ? servers : SERVER_NAMES, root: take('--root'), extraArgs, extraEnv };
}

/** Ends a hook's line. The trap covers a profile in which every error stops the script. */
export const POWERSHELL_GUARD = '; trap { exit 0 }; exit 0';

/** Names the session whose account is a client's first prompt, so that its start hook does not give that again. */
export const CONTINUED_VARIABLE = 'DECKHAND_CONTINUES';

/** Makes a hook neither brief nor remind. */
export const RECORD_ONLY = '--record-only';

export function hookLaunch(clientId: string, ...words: string[]): Launch {
  return deckhand('hook', clientId, ...words);
}

/** Finds the hook of any Deckhand installation. `end` is what follows its line: a quote, within JSON. */
export function hookPattern(clientId: string, end: '$' | '"', events: readonly HookEvent[] = HOOK_EVENTS): RegExp {
  return new RegExp(
    `deckhand.* hook ${clientId} (${events.join('|')})( ${RECORD_ONLY})?(${POWERSHELL_GUARD})?${end}`,
    'i',
  );
}

export function headersLaunch(root: string): Launch {
  const launch = deckhand('http-headers', root);
  // Codex withholds the variables by which a Linux program finds the keychain. This one is the same at every login.
  const { XDG_RUNTIME_DIR } = process.env;
  return XDG_RUNTIME_DIR ? { ...launch, env: { ...launch.env, XDG_RUNTIME_DIR } } : launch;
}

/** For a client on Windows. Its variables and working folder mean nothing inside WSL, so neither crosses over. */
export function throughWsl({ command, args, env = {} }: Launch, distribution: string): Launch {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return {
    command: 'wsl.exe',
    args: ['-d', distribution, '--cd', '~', '--exec', '/usr/bin/env', ...assignments, command, ...args],
  };
}
