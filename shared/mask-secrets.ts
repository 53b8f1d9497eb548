import { findNamedSecrets } from './named-secrets';
import { type Masked, maskSpans, mergeSpans, type Span, spansOf } from './secret-spans';
import { findManifestSecrets } from './manifest-secrets';

export { MASK } from './secret-spans';

const TOKEN_SHAPES = [
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}(?:\.\w\w\.\w{7,})?/,
  /sk-(?=[\w-]{0,200}?(?:[A-Z]|[a-z\d]{16}))[\w-]{20,}/,
  /(?:xox[abeposr]|xapp)-[A-Za-z0-9-]{10,}/,
  /AIza[\w-]{30,}/,
  /(?:GOCSPX-|ya29\.|hvs\.|pypi-AgE|sntry[su]_|dckr_pat_|AGE-SECRET-KEY-1|dkh_)[\w-]{24,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{10,}/,
  /(?:(?:npm|hf|gsk|r8|whsec|shp(?:at|ss|ca)|do[por]_v1|lin_api|ntn|sbp)_|(?:xai|pplx|tvly)-)[A-Za-z0-9]{30,}/,
  /SG\.[\w-]{20,}\.[\w-]{30,}/,
  /(?<!_)eyJ[\w-]{8,}\.eyJ[\w-]{2,}\.[\w-]{8,}/,
];

const KEY_BLOCK =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)((?:(?!-----)[^]){0,16000})(-----END [A-Z ]{1,60}-----)?/g;
const KEY_MATERIAL = /[A-Za-z0-9+/]{32}|^(?:\s|\\[rn])+[A-Za-z0-9+/=]{4,}(?:\s|\\[rn])+$/;
/** The lines of a key whose end was cut off. */
const KEY_LINES = /^(?:(?:\s|\\[rn])+(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))+/;

/** Each match is a secret. Group 1 is the context before it, and stays. */
const PATTERNS = [
  new RegExp(`()(?<![A-Za-z0-9-])(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g'),
  // A user and password in a URL, or a token in the user's place.
  /(:\/\/)(?:[^\s/:"'<>[]{0,200}:(?![$%{<*]|\d+[?#])[^\s/"'<>]{1,200}|(?=[a-zA-Z]{0,99}\d)[A-Za-z0-9]{20,200})(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{24,}/g,
  /([Aa]uthorization\\?["']?[:=] ?\\?["']?(?:[Bb]earer|Basic|[Tt]oken) )(?![A-Z_]+\b|(?:your|token|header|auth|cred|scheme))[\w.~+/=-]{6,}/g,
  /(Bearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{8,}/g,
  /(curl [^\n]{0,200}?(?:-u ?|--user[ =])["']?)[^\s:"']{1,100}:(?![$<{])[^\s"']+/g,
  /((?:mysql(?:dump)?(?: [^\n]{0,200}?)? -p|(?:sshpass|docker login(?: [^\n]{0,100}?)?) -p ?)["']?)(?![$<{[])[^\s"'`]{4,}/g,
  /(<(?:[Pp]assword|[Pp]assphrase|[Ss]ecret|[Aa]pi[Kk]ey)>)(?![$%{[])[^\s<]{4,500}(?=<\/)/g,
];

function findKeyBlocks(text: string): Span[] {
  return [...text.matchAll(KEY_BLOCK)].flatMap(
    ({ 0: block, 1: header = '', 2: body = '', 3: footer, index }): Span[] => {
      if (footer && KEY_MATERIAL.test(body)) return [[index, index + block.length]];
      const lines = KEY_LINES.exec(body)?.[0];
      return lines ? [[index, index + header.length + lines.length]] : [];
    },
  );
}

/** Where the credentials of any text are, in order, in time linear in the input. */
export function findSecrets(text: string): Span[] {
  const found = [findKeyBlocks(text), findNamedSecrets(text), findManifestSecrets(text)];
  return mergeSpans(text, [...found, ...PATTERNS.map((pattern) => spansOf(pattern, text))].flat());
}

/** Replaces credentials with `[REDACTED]`. Line numbers stay the same. */
export const maskSecrets = (text: string): Masked => maskSpans(text, findSecrets(text));
