import { maskSecrets } from '@shared/mask-secrets';

/** A whole file's text with its secrets masked. Names stay, and so does the number of every line. */
export function maskFile(_path: string, text: string): { text: string; count: number } {
  return maskSecrets(text);
}
