import { createRequire } from 'node:module';
import { lazy } from '@shared/lazy';

/** What we use of `fs-native-extensions`, which ships no types. */
interface NativeFiles {
  swapSync(from: string, to: string): void;
  listAttrsSync(file: number): string[];
  getAttrSync(file: number, name: string): Buffer | null;
  setAttrSync(file: number, name: string, value: Buffer): void;
  removeAttrSync(file: number, name: string): void;
}

/** The file system calls that Node lacks. Undefined on a system that the library has no binary for. */
export const nativeFiles = lazy((): NativeFiles | undefined => {
  try {
    return createRequire(import.meta.filename)('fs-native-extensions');
  } catch {
    return undefined;
  }
});
