import { createRequire } from 'node:module';
import { release } from 'node:os';

/** The oldest macOS that Electron opens on, and the version of its kernel. */
const OLDEST_MACOS = { name: 'macOS 13', darwin: 22 };

/** @returns {string | undefined} Why it is no use to download Electron here. */
export function systemObstacle() {
  const { platform, env } = process;
  if (platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) return 'there is no display';
  if (platform === 'darwin' && parseInt(release()) < OLDEST_MACOS.darwin) return `it needs ${OLDEST_MACOS.name}`;
  return undefined;
}

/**
 * Electron's download reads the proxy variables only when told to, and npm's own proxy settings never.
 * @param {NodeJS.ProcessEnv} env
 */
function proxyVariables(env) {
  const variables = {
    ELECTRON_GET_USE_PROXY: 'true',
    https_proxy: env.https_proxy || env.HTTPS_PROXY || env.npm_config_https_proxy || env.npm_config_proxy,
    no_proxy: env.no_proxy || env.NO_PROXY || env.npm_config_noproxy,
  };
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
}

/** The path of Electron's program, which is downloaded on first use. */
export function electronBinary() {
  const { env } = process;
  // For the download alone: the app hands its variables on to the commands that it runs.
  process.env = { ...env, ...proxyVariables(env) };
  try {
    return String(createRequire(import.meta.url)('electron'));
  } finally {
    process.env = env;
  }
}
