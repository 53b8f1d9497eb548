import { userInfo } from 'node:os';
import { lazy } from '@shared/lazy';
import { readSettings } from '@/platform/config/settings';
import { childEnvironment } from '@/platform/processes/children';
import { loginEnvironment } from '@/platform/processes/login-environment';
import { guardedEnvironment } from '@/platform/processes/reaper';
import { toolchainVariables } from './toolchain-variables';

const SYSTEM_FOLDERS = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin'];

/** Deckhand's own tokens, and the keys that it takes from the environment for model providers. */
const WITHHELD =
  /^((DECKHAND|HANDOVER|HANDOFF)_\w*(TOKEN|KEY|SECRET)|(ANTHROPIC|(AZURE_)?OPENAI|DEEPSEEK|GEMINI|GOOGLE|GROQ|LLM|TOGETHER)_API_KEY)$/i;

/** Clients pass on no locale, and without one Java cannot open a path that has an accent. */
const UTF8_LOCALE = process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8';

/** Clients on Windows drop these too, and without PATHEXT PowerShell finds neither npm nor git. */
export function systemDefaults(env: NodeJS.ProcessEnv, platform = process.platform): NodeJS.ProcessEnv {
  if (platform !== 'win32') return { LANG: UTF8_LOCALE };
  const windows = env.SystemRoot ?? 'C:\\Windows';
  return {
    LANG: UTF8_LOCALE,
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    COMSPEC: `${windows}\\System32\\cmd.exe`,
    WINDIR: windows,
    // Python writes to a pipe in the ANSI code page, and output is read as UTF-8.
    PYTHONIOENCODING: 'utf-8',
  };
}

/** Nobody is there to answer a prompt, leave a pager or close an editor. */
const UNATTENDED = {
  CI: 'true',
  DEBIAN_FRONTEND: 'noninteractive',
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  PYTHONUNBUFFERED: '1',
};

/** Windows ignores the case of names and Node does not, so `Path` and `PATH` could otherwise both be passed. */
export function withVariables(
  base: NodeJS.ProcessEnv,
  added: NodeJS.ProcessEnv = {},
  platform: NodeJS.Platform = process.platform,
): NodeJS.ProcessEnv {
  if (platform !== 'win32') return { ...base, ...added };
  const entries = [...Object.entries(base), ...Object.entries(added)];
  return Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), value]));
}

/** What the launching terminal added, such as a virtual environment, stays ahead of the login PATH. */
export function mergePaths(inherited: string, login: string): string {
  const [own, usual] = [inherited.split(':'), login.split(':')];
  const added = own.filter((folder) => !usual.includes(folder) && !SYSTEM_FOLDERS.includes(folder));
  return [...new Set([...added, ...usual, ...own])].filter(Boolean).join(':');
}

function accountShell(): string {
  try {
    return userInfo().shell ?? '/bin/sh';
  } catch {
    // A container may run under an id that has no account.
    return '/bin/sh';
  }
}

/** A client started from the Dock or a launcher has a bare PATH, and version managers load only in a login shell. */
function loginVariables(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const bare = guardedEnvironment({ ...env, PATH: SYSTEM_FOLDERS.join(':') }, 'login');
  return loginEnvironment(env.SHELL || accountShell(), bare);
}

const baseEnvironment = lazy(async (): Promise<NodeJS.ProcessEnv> => {
  const kept = Object.entries(childEnvironment()).filter(
    ([name, value]) => !WITHHELD.test(name) && !/\bdkh_[\w-]{40}/.test(value ?? ''),
  );
  const env = withVariables({ ...systemDefaults(process.env), ...Object.fromEntries(kept) }, UNATTENDED);
  const login = process.platform === 'win32' ? {} : await loginVariables(env);
  return login.PATH ? { ...toolchainVariables(login), ...env, PATH: mergePaths(env.PATH ?? '', login.PATH) } : env;
});

/** The environment of every command that an agent runs. */
export async function commandEnvironment(): Promise<NodeJS.ProcessEnv> {
  const { model, embeddings } = readSettings();
  const chosenKeys = [model.apiKeyEnv, embeddings.remote?.apiKeyEnv].map((name) => name?.toUpperCase());
  const entries = Object.entries(await baseEnvironment());
  return Object.fromEntries(entries.filter(([name]) => !chosenKeys.includes(name.toUpperCase())));
}
