import { sha256 } from './sha256';

// A generated file carries the hash of its own text. So any clone can tell our files from a person's, with no other record.
const SEAL = /(?<=^(?:<!-- )?content_hash: )(?:\{seal\}|h[\da-f]{16})/m;

/** The letter keeps YAML from reading it as a number. */
export const fingerprint = (text: string): string => `h${sha256(text).slice(0, 16)}`;

/** Fills in the first `content_hash: {seal}`. */
export function sealed(text: string): string {
  return text.replace(SEAL, fingerprint(text.replace(SEAL, '')));
}

export function authorOf(text: string): 'generated' | 'edited' | 'foreign' {
  if (!SEAL.test(text)) return 'foreign';
  return sealed(text) === text ? 'generated' : 'edited';
}

export const sourceHashOf = (text: string): string | undefined => /^source_hash: (\w+)$/m.exec(text)?.[1];
