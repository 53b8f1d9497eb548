import { join } from 'node:path';
import { build } from 'rolldown';
import { alias, projectRoot } from './aliases.js';

// Node 20 cannot import TypeScript, so the descriptions are bundled first.
const { output } = await build({
  input: join(projectRoot, 'electron/code-index/languages/index.ts'),
  platform: 'node',
  resolve: { alias },
  write: false,
});

/** @type {typeof import('../electron/code-index/languages')} */
const { LANGUAGES } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);

/** Copied to dist/wasm, which spares users the rest of these packages. */
export const wasmFiles = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...LANGUAGES.flatMap(({ grammar }) => grammar?.wasm ?? []),
];
