import { join } from 'node:path';
import { currentRuntime } from './runtime';

/** A WebAssembly file that the build copied out of its package. */
export function wasmPath(name: string): string {
  return join(currentRuntime().programs, '..', 'wasm', `${name}.wasm`);
}
