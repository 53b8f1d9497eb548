import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { alias, projectRoot } from './aliases.js';
import { BUILD_ID } from './build-id.js';

const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));

/** Everything else is a dev dependency and is bundled. These are, or locate, native code. */
const NATIVE = Object.keys({ ...dependencies, ...optionalDependencies });

/** Each `NAME.program.ts` is an entry point: a command, a child process or a worker. */
const { hook, ...PROGRAMS } = Object.fromEntries(
  readdirSync(join(projectRoot, 'electron'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.program.ts'))
    .map((path) => [basename(path, '.program.ts'), join(projectRoot, 'electron', path)]),
);

/**
 * CommonJS, because Node starts it faster than ES modules and a sandboxed preload can be nothing else.
 * @param {Record<string, string>} input
 * @param {string} folder
 * @returns {import('rolldown').BuildOptions}
 */
function bundle(input, folder) {
  return {
    cwd: projectRoot,
    input,
    platform: 'node',
    external: [...NATIVE, 'electron'],
    // ES module entries can be tree-shaken, and jsonc-parser's other entry cannot be bundled at all.
    resolve: { alias, mainFields: ['module', 'main'] },
    // web-tree-sitter has an `eval` for grammars with inline JavaScript; none of ours has any.
    checks: { eval: false },
    transform: { target: 'node20', define: { BUILD_ID: JSON.stringify(BUILD_ID) } },
    output: {
      dir: join(projectRoot, 'dist', folder),
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      codeSplitting: folder === 'node',
      dynamicImportInCjs: false,
      strict: true,
      minify: { compress: true, mangle: false, codegen: { removeWhitespace: false } },
      comments: { legal: true, annotation: false, jsdoc: false },
    },
  };
}

export const bundles = [
  bundle(PROGRAMS, 'node'),
  // Apart, it loads a few files instead of some forty that are cut to be shared, and an agent waits for each.
  bundle({ hook: String(hook) }, 'node'),
  bundle({ main: 'electron/main/main.ts' }, 'desktop'),
  bundle({ preload: 'electron/preload/preload.ts' }, 'desktop'),
];
