// What a name says about its value.

/** The last word of every name that can hold a secret. */
export const LAST_WORD =
  /(pass(?:word)?_?hash|pass(?:w(?:or)?d|phrase)?|pwd?|secret|token|key(?:_base|-data)?|credentials?|auth|salt|sig(?:nature)?|session(?:_?id)?|identified by)(?:_?\d\d?|_(?:prod(?:uction)?|live|staging|dev|value|b(?:ase)?64|confirmation))?(?!\w)/gi;

/** A password or a secret is one whatever it looks like. A token or a key may as well be a parser's or a map's. */
export type NameKind = 'password' | 'secret' | 'token' | 'key';

const PASSWORD =
  /pass(?:w(?:or)?d|phrase)$|pwd$|(?:db|sql|pg|redis|smtp|mail|ftp|ssh|user|admin|root|auth|store|require)[_-]?(?:pass|pw)$|^masterauth$|^identified by$/i;
const SECRET =
  /secret$|(?:api|access|secret|private|account|signing|encryption|decryption|master|license|app|auth|jwt|hmac|aes)[ _-]?key(?:_base)?$|client-key-data$|(?:auth|access|api|refresh|bearer|session|bot|private|admin|secret)[ _-]?token$/i;
/** In upper case these name a credential, unless they are a parser's or a language model's. */
const SECRET_VARIABLE = /^(?!(?:[BE]OS|PAD|UNK|SEP|CLS|MASK|START|END|NEXT)_)[A-Z\d_]*(?:TOKEN|_PASS|_PW|_SALT)$/;
/** A switch, an action, a message or a reference: about a secret, and not one. */
const ABOUT_A_SECRET =
  /^-*(?:has|is|use|show|hide|toggle|allow|forgot|reset|change|update|create|delete|edit|enter|invalid|incorrect|missing|no|err(?:or)?|label|msg|existing)[_-]|(?:forgot|reset|change)[_-]password$|pull[_-]secret$/i;
const NO_SECRET =
  /pub(?:lic|lishable)?[_-]?(?:api[_-]?)?(?:key|token)|(?:cache|primary|foreign|partition|sort|row|idempotency|site|object|unique|gpg|translation)[_-]?key$/i;

export function kindOfName(name: string): NameKind | undefined {
  if (NO_SECRET.test(name) || /^(?:OLD)?PWD$/.test(name)) return undefined;
  if (ABOUT_A_SECRET.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))) return 'key';
  if (PASSWORD.test(name)) return 'password';
  if (SECRET.test(name) || SECRET_VARIABLE.test(name)) return 'secret';
  return /token$|^(?:pass|pw)$/i.test(name) ? 'token' : 'key';
}
