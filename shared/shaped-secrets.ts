// Finds secrets by their own shape, or by their place in a URL or a header.

import { type Span, spansOf } from './secret-spans';
import { isCredential, type TextKind } from './secret-values';

const TOKEN_SHAPES = [
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|rt|dt|ptt|cbt|oas|agent)-[\w-]{20,}(?:\.\w\w\.\w{7,})?/,
  /sk-(?<!\w-sk-)(?=[\w-]{0,200}?(?:[A-Z]|[a-z\d]{16}))[\w-]{20,}/,
  /(?:xox[abeposr]|xapp)-[A-Za-z0-9-]{10,}/,
  /AIza[\w-]{30,}/,
  /(?:GOCSPX-|ya29\.|hv[sb]\.|pypi-AgE|sntry[su]_|dckr_pat_|AGE-SECRET-KEY-1|dkh_|sb_secret_|glsa_|figd_|ops_eyJ)[\w-]{24,}/,
  /(?:sq0(?:atp|csp)-|xkeysib-|nvapi-|tskey-(?:auth|api|client)-|PMAK-|NRAK-|pscale_(?:tkn|pw)_|ATATT3)[\w=-]{22,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{10,}/,
  /(?:(?:npm|hf|gsk|r8|whsec|shp(?:at|ss|ca|pa)|do[por]_v1|lin_api|ntn|sbp|rubygems)_|(?:xai|pplx|tvly|pul)-|dp\.pt\.)[A-Za-z0-9]{30,}/,
  /dapi[a-f\d]{32}\b/,
  /SG\.[\w-]{20,}\.[\w-]{30,}/,
  /eyJ(?<![_-]eyJ)[\w-]{8,}\.eyJ[\w-]{2,}\.[\w-]{8,}/,
  // A private key in base64, as a kubeconfig holds it.
  /LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[A-Za-z0-9+/]{20,}={0,2}/,
];

/** Each match is a secret. Group 1 is the context before it, and stays. */
const SHAPES = [
  new RegExp(`(\\b|_)(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`, 'g'),
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{24,}/g,
  // A Telegram bot's token, after the bot's number.
  /(:(?=AA)(?<=\d{8}:))[\w-]{35}\b/g,
  /(Private-Lines: \d+\s+)[A-Za-z0-9+/=]{16,}(?:\s+[A-Za-z0-9+/=]+(?![^\r\n]))*/g,
];

const KEY_BLOCK =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)((?:(?!-----)[^]){0,16000})(-----END [A-Z ]{1,60}-----)?/g;
const KEY_MATERIAL = /[A-Za-z0-9+/]{32}|^(?:\s|\\[rn])+[A-Za-z0-9+/=]{4,}(?:\s|\\[rn])+$/;
/** The lines of a key whose end was cut off. */
const KEY_LINES = /^(?:(?:\s|\\[rn])+(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info): \S+))+/;

/** A user and password in a URL, or a token in the user's place. */
const URL_LOGIN =
  /(:\/\/)(?:[^\s/:"'<>[]{0,200}:(?!\d+[?#])(?:[^\s/"'<>]{1,200}|(?!\d+\/)[A-Za-z\d+/=]{16,200})|(?=[a-zA-Z]{0,99}\d)[A-Za-z0-9]{20,200})(?=@)/g;
/** The same at the end of a text that was cut short, such as a long signature. */
const CUT_LOGIN = /(:\/\/)[\w.%-]{0,100}:(?!\d+(?!\w)|[Pp]ort|PORT)[\w!%^&*+=~-]{1,200}(?=…?$)/g;
/** The forms of Go's MySQL driver and of Oracle's JDBC driver. */
const DRIVER_LOGINS = [/([\s"'`=]\w{1,64}:)[^\s"'`]{1,100}(?=@tcp\()/g, /(:thin:\w{1,64}\/)[^\s"'@]{1,100}(?=@)/g];
const HEADERS = [
  /((?:[Aa]uthorization|AUTHORIZATION)\\?["']?(?:[:=,]| =>) ?\\?["']?(?:[Bb]earer|[Bb]asic|[Tt]oken) )(?![A-Z_]+\b|(?:token|header|auth|cred|scheme))[\w.~+/=-]{6,}(?::[\w-]+)?/g,
  /(Bearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{8,}/g,
];
/** A password's hash can be cracked at leisure. */
const PASSWORD_HASH =
  /(\$(?:2[abxy]\$\d\d|[156y]|apr1|argon2(?:id?|d)\$v=\d+\$[\w=,]{8,30})\$)[\w./+]{1,64}\$?[\w./+$]{22,}/g;

function findKeyBlocks(text: string): Span[] {
  return [...text.matchAll(KEY_BLOCK)].flatMap(
    ({ 0: block, 1: header = '', 2: body = '', 3: footer, index }): Span[] => {
      if (footer && KEY_MATERIAL.test(body)) return [[index, index + block.length]];
      const lines = KEY_LINES.exec(body)?.[0];
      return lines ? [[index, index + header.length + lines.length]] : [];
    },
  );
}

function isLogin(login: string, kind: TextKind): boolean {
  const colon = login.indexOf(':');
  // Some services take the token as the user's name, and any password.
  return isCredential(login.slice(colon + 1), kind) || (colon >= 20 && isCredential(login.slice(0, colon), kind));
}

export function findShapedSecrets(text: string, kind: TextKind): Span[] {
  const find = (patterns: RegExp[], isSecret: (value: string) => boolean): Span[] =>
    patterns.flatMap((pattern) => spansOf(pattern, text)).filter((span) => isSecret(text.slice(...span)));
  return [
    findKeyBlocks(text),
    find(SHAPES, (token) => !/x{12}/i.test(token)),
    find(text.slice(-310).includes('://') ? [URL_LOGIN, CUT_LOGIN] : [URL_LOGIN], (login) => isLogin(login, kind)),
    find(/@tcp\(|:thin:/.test(text) ? [...HEADERS, ...DRIVER_LOGINS] : HEADERS, (value) => isCredential(value, kind)),
    spansOf(PASSWORD_HASH, text),
  ].flat();
}
