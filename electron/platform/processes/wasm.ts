import { join } from 'node:path';
import { installFolder } from './runtime';

/** A WebAssembly file that the build copied out of its package. */
export function wasmPath(name: string): string {
  return join(installFolder, 'dist', 'wasm', `${name}.wasm`);
}
