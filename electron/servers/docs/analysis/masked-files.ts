import { maskSecrets } from '@shared/mask-secrets';
import type { TextFile } from '@/code-index/language-kit/text-file';
import { RepositoryFiles } from './repository-files';

function masked(value: unknown): unknown {
  if (typeof value === 'string') return maskSecrets(value).text;
  if (Array.isArray(value)) return value.map(masked);
  // A catalog of versions is a function.
  if (typeof value === 'function') return (...inputs: unknown[]) => masked(value(...inputs));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)]));
}

/**
 * Apart from the index, which is masked too, the only way from a file into a document, a report or a prompt. A mask
 * would break the syntax of YAML or TOML, so the original is parsed and what comes out of it is masked.
 */
export class MaskedFiles extends RepositoryFiles {
  override parse<Parsed>(path: string, parse: (file: TextFile) => Parsed): Parsed | undefined {
    return masked(super.parse(path, parse)) as Parsed | undefined;
  }
}
