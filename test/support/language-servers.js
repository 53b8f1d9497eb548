import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { projectRoot } from '../../build/aliases.js';

const cache = join(projectRoot, '.cache', 'language-servers');
const conda = join(cache, 'conda');

/** Where `.ci/run` and `.ci/slow-tools` put each server, by its name on PATH. */
export const SERVERS = {
  tsc: join(projectRoot, 'node_modules/typescript/bin/tsc'),
  'typescript-language-server': join(cache, 'npm/node_modules/.bin/typescript-language-server'),
  'pyright-langserver': join(cache, 'npm/node_modules/.bin/pyright-langserver'),
  gopls: join(cache, 'go/bin/gopls'),
  'rust-analyzer': '/usr/bin/rust-analyzer',
  clangd: '/usr/bin/clangd-19',
  jdtls: join(conda, 'bin/jdtls'),
};

/** The variables with which `program` is the machine's server, through a link in the new folder `bin`. */
export function withServer(program, bin, outerHome) {
  mkdirSync(bin, { recursive: true });
  if (!existsSync(join(bin, program))) symlinkSync(SERVERS[program], join(bin, program));
  // `npm test` puts this project's own `tsc` on PATH.
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  // Java finds its home without HOME. This one has the plugins of a project that has been built before.
  if (program === 'jdtls')
    cpSync(join(projectRoot, '.cache/toolchains/m2'), join(bin, '.m2/repository'), { recursive: true });
  const own = {
    'rust-analyzer': {
      CARGO_HOME: join(outerHome, '.cargo'),
      RUSTUP_HOME: join(outerHome, '.rustup'),
      RUST_SRC_PATH: join(conda, 'lib/rustlib/src/rust/library'),
    },
    gopls: { GOMODCACHE: join(outerHome, 'go/pkg/mod') },
    jdtls: { CONDA_PREFIX: conda, JAVA_HOME: join(conda, 'lib/jvm'), JAVA_TOOL_OPTIONS: `-Duser.home=${bin}` },
  }[program];
  return { ...own, PATH: [bin, ...folders].join(delimiter) };
}
