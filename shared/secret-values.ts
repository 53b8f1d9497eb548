// What a value looks like, whatever its name.

import { MASK } from './secret-spans';

/** What is known of the text around a value. */
export interface TextKind {
  /** In code a bare word is a variable, in a config file it is a value, and in other text it may be either. */
  syntax: 'code' | 'config' | 'unknown';
  /** Tests and translations are full of passwords that open nothing. */
  isMadeUp: boolean;
}

const INTERPOLATED = /[$#]\{[\w {.@]|\{\{|\{\$\w|<%|^\$\(|^%\(\w+\)|^\$[A-Z_\d]+$|^\$[a-z_]\w*\d?$(?<!\d.+)/;
const SIGIL = /^[$%<{[(@#*&!=\\](?![\w!@#$%^&*+?-]*\d[\w!@#$%^&*+?-]*$|\S*\d[a-z]\S*\d[a-z][^\s>}\]]*$)/;
const TO_FILL_IN =
  /^(?:[*.…_•-]+$|(?:replace|insert|enter|fixme)(?:[ _-]|me$|$)|todo$|your)|^([^1-9])\1{2,}$|^[0-]+$|x{6}|\*{4}|placeholder|^:[a-z_]+$|(?:\.{3}|…|[_-]here|goeshere)$/i;
const ELSEWHERE =
  /^(?:process\.env|env[:.]|https?:\/\/|(?:file|classpath|arn|vault|op):|~?\.{0,2}\/[a-z._-]+(?:\/|$)|ENC[[(])/;
const FILE_NAME = /^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|html|php|[jt]sx?|png|svg)$/;
const CONSTANT = /^(?:[A-Z]+(?:_[A-Z]+)+|PASSWORD|SECRET|TOKEN|(?:API)?KEY)$/;
const TYPE_OR_WORD =
  /^(?:u?int(?:\d+\w*)?|base(?:32|58|64)\w*|(?:hmac|sha|md|aes|rsa|[hre]s|utf|ed|argon|pbkdf|oauth)-?\d+[\w-]{0,5}|bytes\d*|str(?:ing)?|text|varchar|bool(?:ean)?|number|object|function|true|false|yes|no|on|off|nil|null|none|empty|undefined|unknown|optional|(?:required|nullable|sometimes)(?:\|.*)?|missing|invalid|hidden|hashed|\[?(?:redacted|filtered)\]?|\d{1,3}|[\^~]?\d+\.(?:x|\d+\.[\dx]+(?:-[\w.]+)?)|(?:workspace|npm|catalog):.*)$/i;
const MADE_UP_WORD =
  /p[a@]ss|pwd|secret|token|key|test|example|sample|dummy|fake|mock|hunter|admin|change|wrong|valid|foo|abc|123|qwer/i;

/** Long, and switching between digits, capitals and small letters as no identifier does. */
export function looksRandom(value: string): boolean {
  if (value.length < 16) return false;
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) return true;
  const isOneToken = /^[\w+/=%.~:-]+$/.test(value);
  // With other signs it may be a regular expression or a format.
  if (!isOneToken && (value.length < 32 || /a-z|0-9|\\[dwsux]|%[sd].*%[sd]/i.test(value))) return false;
  if ((value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 3 && !/\s/.test(value)) return true;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const mixesCases = /[a-z][A-Z]/.test(value);
  return mixesCases && pieces.length >= 7 && pieces.join('').length / pieces.length < (/\d/.test(value) ? 2.7 : 2.2);
}

/** Whether the value stands for a secret, says where one is, or is a word that describes one. */
export function isPlaceholder(value: string): boolean {
  if (value.includes(MASK) || INTERPOLATED.test(value) || ELSEWHERE.test(value) || TO_FILL_IN.test(value)) return true;
  if (TYPE_OR_WORD.test(value) || FILE_NAME.test(value) || CONSTANT.test(value)) return true;
  return SIGIL.test(value) && !looksRandom(value);
}

/** Random, or a password such as nobody makes up for an example. */
export function isUnguessable(value: string): boolean {
  if (looksRandom(value)) return true;
  const isMixed = [/\d/, /[a-z]/, /[A-Z!@#$%^&*]/].every((kind) => kind.test(value));
  return isMixed && /^[!-~]{8,}$/.test(value) && !MADE_UP_WORD.test(value);
}

/** Whether a value is secret, given that it stands where only a credential can. */
export const isCredential = (value: string, { isMadeUp }: TextKind): boolean =>
  !isPlaceholder(value) &&
  !/^(?:my_?)?(?:pass(?:w(?:or)?d)?|pwd|token)$/i.test(value) &&
  (!isMadeUp || isUnguessable(value));
