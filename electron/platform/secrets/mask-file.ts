import { findSecrets } from '@shared/mask-secrets';
import { type Masked, maskSpans, mergeSpans, type Span } from '@shared/secret-spans';
import { isTranslation, textKindOf } from '../text/text-kind';
import { findCredentialValues } from './credential-values';
import { type CredentialFormat, credentialFormatOf } from './secret-files';

/** Files whose name does not settle it. */
function formatByContent(path: string, text: string): CredentialFormat | undefined {
  if (text.startsWith('PuTTY-User-Key-File-')) return 'key';
  // A plain list of secrets, and not a manifest, template, workflow or schema about them.
  const isList = /(?:^|[/\\])secrets\.(?:json|ya?ml)$/i.test(path) && !isTranslation(path);
  if (isList && !/\b(?:apiVersion|jobs|paths|schema|name)"?:|\{\{|<%/.test(text)) return 'yaml';
  if (/\.json$/i.test(path)) {
    return /^\s*\{\s*"(?:type": ?"(?:service_account|authorized_user)"|auths":)/.test(text) ? 'strings' : undefined;
  }
  const isKubeconfig =
    /(?:\.ya?ml|conf|config)$/i.test(path) && /^kind: Config\s*$/m.test(text) && /^users:/m.test(text);
  return isKubeconfig ? 'yaml' : undefined;
}

/** Where `maskFile` masks: offsets into `text`, in order and apart. Each span becomes one mask and its own line breaks. */
export function secretSpans(path: string, text: string): Span[] {
  const format = credentialFormatOf(path) ?? formatByContent(path, text);
  const spans = findSecrets(text, textKindOf(path));
  return format ? mergeSpans(text, [...spans, ...findCredentialValues(format, text)]) : spans;
}

/** A whole file's text with its secrets masked. Names stay, and so does the number of every line. */
export const maskFile = (path: string, text: string): Masked => maskSpans(text, secretSpans(path, text));
