import { findCommandSecrets } from './command-secrets';
import { findManifestSecrets } from './manifest-secrets';
import { findNamedSecrets } from './named-secrets';
import { type Masked, maskSpans, mergeSpans, type Span } from './secret-spans';
import type { TextKind } from './secret-values';
import { findShapedSecrets } from './shaped-secrets';

export { MASK } from './secret-spans';

const FINDERS = [findShapedSecrets, findNamedSecrets, findCommandSecrets, findManifestSecrets];
const ANY_TEXT: TextKind = { syntax: 'unknown', isMadeUp: false };

/** Where the credentials of a text are, in order, in time linear in the input. */
export function findSecrets(text: string, kind = ANY_TEXT): Span[] {
  return mergeSpans(
    text,
    FINDERS.flatMap((find) => find(text, kind)),
  );
}

/** Replaces credentials with `[REDACTED]`. Line numbers stay the same. */
export const maskSecrets = (text: string): Masked => maskSpans(text, findSecrets(text));
