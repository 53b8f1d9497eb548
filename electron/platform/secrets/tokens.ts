import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

/** The prefix lets secret masking recognise the token wherever it is pasted. */
export function generateToken(): string {
  return `dkh_${randomBytes(32).toString('base64url')}`;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Compares digests, so that neither the content nor the length of `expected` shows in the timing. */
export function tokensMatch(offered: string | undefined, expected: string): boolean {
  return offered !== undefined && timingSafeEqual(digest(offered), digest(expected));
}
