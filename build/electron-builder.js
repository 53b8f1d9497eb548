import { join } from 'node:path';
import { projectRoot } from './aliases.js';
import { APP_PACKAGES } from './native-packages.js';

const entitlements = 'build/entitlements.mac.plist';

/**
 * Signing and notarisation follow the credentials in the environment; docs/packaging.md names them.
 * @param {string} resources A folder that holds the staged `runtime` folder.
 * @param {NodeJS.ProcessEnv} env
 * @returns {import('electron-builder').Configuration}
 */
export function builderConfig(resources, env) {
  return {
    appId: 'app.deckhand.desktop',
    copyright: 'Copyright The Deckhand authors',
    artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
    directories: { output: join(projectRoot, 'release'), buildResources: 'build/icons' },
    icon: 'build/icons/app.png',
    publish: null,

    extraMetadata: { main: 'dist/desktop/main.cjs', desktopName: 'deckhand-desktop.desktop' },
    files: [
      'dist/desktop',
      'dist/renderer',
      '!dist/desktop/package.json',
      ...Object.keys(APP_PACKAGES).map((name) => ({
        from: join(resources, 'runtime', 'node_modules', name),
        to: `node_modules/${name}`,
      })),
    ],
    // A system loads, and a signature covers, only a binary that is a file of its own.
    asarUnpack: '**/*.node',
    // The folder above the runtime, because electron-builder drops a node_modules at the top of what it copies.
    extraResources: [{ from: resources, to: '.' }],
    // The one native package that Electron loads is listed above and uses Node-API, so nothing is collected or rebuilt.
    beforeBuild: () => false,

    electronFuses: {
      runAsNode: false,
      enableNodeCliInspectArguments: false,
      // Turning this off would also drop NODE_EXTRA_CA_CERTS, which company proxies need.
      enableNodeOptionsEnvironmentVariable: true,
      enableEmbeddedAsarIntegrityValidation: true,
      onlyLoadAppFromAsar: true,
      grantFileProtocolExtraPrivileges: false,
    },

    mac: {
      target: 'dmg',
      category: 'public.app-category.developer-tools',
      // Electron needs 13.0, and the Node that the package carries 13.5.
      minimumSystemVersion: '13.5',
      hardenedRuntime: true,
      entitlements,
      entitlementsInherit: entitlements,
      // Apple silicon runs nothing unsigned, so without a certificate the signature is ad hoc.
      ...(!env.CSC_LINK && !env.CSC_NAME && { identity: '-' }),
    },

    // Smart App Control refuses an unsigned native module, also in a signed app.
    win: { target: 'nsis', signExts: ['.node'] },
    nsis: { oneClick: true, perMachine: false },

    linux: {
      target: ['AppImage', 'deb'],
      category: 'Development',
      // The deb links this name into /usr/bin, where `deckhand` would hide the command of that name.
      executableName: 'deckhand-desktop',
      syncDesktopName: true,
      maintainer: 'The Deckhand authors',
    },
    deb: { recommends: ['git', 'gnome-keyring', 'libayatana-appindicator3-1'] },
    // The default toolset needs FUSE 2 and always passes --no-sandbox.
    toolsets: { appimage: '1.0.3' },
  };
}
