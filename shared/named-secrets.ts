// Finds secrets that have no shape of their own, by the name they are given. In code and prose the same names are
// mostly followed by types, variables and words, so the name, the punctuation and the value are weighed together.

import { type Bond, jointAt } from './secret-joints';
import { kindOfName, LAST_WORD, type NameKind } from './secret-names';
import type { Span } from './secret-spans';
import { isPlaceholder, isUnguessable, looksRandom, type TextKind } from './secret-values';

const CLASS_NAME = /^[A-Z]\w*(?:Key|Token|Secret)[A-Za-z]*$/;
const WORD_AND_NUMBER = /^(?!tok)(?=.{8})[a-z]+\d[a-z\d]*$/;
const CALL = /^[A-Za-z_.]*[([]/;
const EXPRESSION = /^[A-Za-z_$][\w$]*(?:[?!]?(?:\.|::|->)[A-Za-z_$][\w$]*)+[!?]?$/;
/** The key of a message or a setting, a route, or a selector. */
const KEY_PATH = /^[#./]?[A-Za-z_-]+(?:[.#/:][A-Za-z_-]+)+$/;
const NAMES_A_SECRET = /pass(?:word|phrase)|secret|token|key|auth/i;

/** Only this much of a value is judged, and of the text before a name, which keeps a long run of them linear. */
const JUDGED_LENGTH = 80;
const MAX_NAME_LENGTH = 48;

const OPENING_QUOTE = /[br@]?\\?(?:"""|'''|["'`])/y;
const VALUE = {
  bare: /[^\s"'`,;&(){}<>[\]\\]*/y,
  shell: /[^\s"'`]*/y,
  connection: /[^\s"'`;<\\]*/y,
  config: /\S*/y,
  element: /[^\s<]*/y,
  fallback: /[^\s}]*/y,
  '"': /(?:[^\r\n"\\]|\\[^\r\n"]|\\"(?![,}\]])){0,4096}/y,
  '\\"': /[^\r\n"\\]*/y,
  "'": /(?:[^\r\n'\\]|\\.){0,4096}/y,
  '`': /[^\r\n`]*/y,
};

function textAt(pattern: RegExp, text: string, start: number): string {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0] ?? '';
}

function nameStart(text: string, wordStart: number): number {
  let start = wordStart;
  while (start > 0 && wordStart - start < MAX_NAME_LENGTH && /[\w-]/.test(text.charAt(start - 1))) start -= 1;
  // `API key` is one name.
  const isSecondWord = start === wordStart && /^(?:api|ess|ret|uth) $/i.test(text.slice(Math.max(0, start - 4), start));
  return isSecondWord ? nameStart(text, start - 2) : start;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[_ -]/g, '');

/** Whether code that ends so is inside a string or a comment. */
const isInProse = (lead: string): boolean =>
  /(?:^|\s)(?:\/\/|#|\/?\*)/.test(lead) || /["'`]/.test(lead.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, ''));

interface Assignment {
  name: string;
  nameKind: NameKind;
  bond: Bond;
  joint: string;
  isQuoted: boolean;
  value: string;
  /** The line before the name, and the text after the value. */
  lead: string;
  after: string;
}

const isSetting = ({ name, joint, lead }: Assignment): boolean =>
  joint === '=' && (name === name.toUpperCase() || name.startsWith('-') || /[?&;]$|-D[\w.]*$/.test(lead));

const startsLine = (lead: string): boolean => /^\s*(?:[#-]\s*)?[\w.]*$/.test(lead);

/** A branch of `shown ? 'password' : 'text'`, the end of a route, an arm of a match, or English. */
const onlyLooksAssigned = ({ name, joint, lead }: Assignment): boolean =>
  (/\s\? ["']?[\w.]*$/.test(lead) && /^["']? :/.test(joint)) ||
  (/\/:?$|::$/.test(lead) && /^["']? =>/.test(joint)) ||
  (name === 'identified by' && !/\b(?:user|to) /i.test(lead));

/** A bare word in code, unless it is in a string, in a comment, or on a line of an embedded script or config file. */
function isVariableInCode({ joint, lead, value, after }: Assignment): boolean {
  if (isInProse(lead) || (looksRandom(value) && /\d/.test(value))) return false;
  if (joint === '=' && /^\s*(?:export|ENV|-) $/.test(lead)) return false;
  const fillsLine = /^\s*$/.test(lead) && /^[=:] ?$/.test(joint) && /^(?:[\r\n]|$)/.test(after);
  return !fillsLine || !/[a-z].*\d|\d.*[a-z]/.test(value) || NAMES_A_SECRET.test(value);
}

/** A `token` or a `key` is a credential only if its value looks like one. */
function isGenerated({ name, nameKind, bond, value, lead, isQuoted }: Assignment): boolean {
  if (
    nameKind === 'token' &&
    !value.includes('.') &&
    (WORD_AND_NUMBER.test(value) || ((isQuoted || bond === 'stated') && isUnguessable(value)))
  )
    return true;
  if (/^[Pp]ass$/.test(name) && isQuoted && bond === 'assigned' && /^[!-~]{5,}$/.test(value)) return true;
  if (!looksRandom(value)) return false;
  if (/[?&]$/.test(lead)) return true;
  // Alone, `key` is mostly followed by an id or a path.
  if (/^key$/i.test(name)) return /[a-z]/.test(value) && /^(?=.*[A-Z])(?:base64:)?[A-Za-z\d+/]{24,}=*$/.test(value);
  return !/(?:[sS]ig|ure)$/.test(name);
}

/** A value without quotes is a secret where a config file or a note has it, and a variable where code does. */
function isBareSecret(assignment: Assignment, { syntax }: TextKind): boolean {
  const { name, nameKind, joint, value, lead, after } = assignment;
  const isPassword = nameKind === 'password';
  if (syntax === 'config' && startsLine(lead) && /^[ \t]*(?:$|[\r\n#])/.test(after)) return true;
  if (joint !== '=' && CLASS_NAME.test(value)) return false;
  if (looksRandom(value) || isSetting(assignment)) return true;
  if (/\d/.test(value)) return isPassword || /[a-z]/i.test(value) || value.length >= 8;
  if (isPassword && /[a-z][!@#$%^*+]+[a-z]/i.test(value)) return true;
  if (joint === ' ') return isPassword && /^(?:--)?(?:requirepass|masterauth)$/.test(name) && !/^ \w/.test(after);
  const endsStatement = joint === '=' ? /^(?:\s|$)/.test(after) : joint.startsWith(':') && /^(?:[\r\n]|$)/.test(after);
  const canHoldWord = name === name.toUpperCase() || (isPassword && !NAMES_A_SECRET.test(value));
  return endsStatement && canHoldWord && /^[a-z][a-z-]{4,}(?<!ed|ing)$/.test(value);
}

function isSecret(assignment: Assignment, kind: TextKind): boolean {
  const { name, nameKind, bond, isQuoted, value, lead, after } = assignment;
  if (value.length < (bond === 'stated' ? 1 : isQuoted ? 3 : 4) || isPlaceholder(value)) return false;
  if (value.length > 2 && lettersOf(name).endsWith(lettersOf(value))) return false;
  if (onlyLooksAssigned(assignment)) return false;
  if (!isQuoted && bond === 'assigned' && !(kind.syntax === 'config' && startsLine(lead))) {
    if (/^[([]/.test(after) || (EXPRESSION.test(value) && !looksRandom(value))) return false;
    if (kind.syntax === 'code' && isVariableInCode(assignment)) return false;
  }
  // In code, the `value` of a pair is an expression unless it has quotes.
  if (!isQuoted && kind.syntax === 'code' && /value *[:=] *$/i.test(assignment.joint) && !looksRandom(value))
    return false;
  if ((kind.isMadeUp || bond === 'near') && !isUnguessable(value)) return false;
  if (nameKind === 'token' || nameKind === 'key') return isGenerated(assignment);

  if (looksRandom(value)) return true;
  const isMessage = (KEY_PATH.test(value) && NAMES_A_SECRET.test(value)) || /^\D*[^ -~]\D*$/.test(value);
  if (isMessage && bond !== 'stated' && name !== name.toUpperCase()) return false;
  if (/\s/.test(value)) {
    const isVariable = name === name.toUpperCase();
    return (
      (bond === 'stated' && isVariable) ||
      (!NAMES_A_SECRET.test(value) && (isSetting(assignment) || /phrase$/i.test(name)))
    );
  }
  return isQuoted || bond === 'stated' || isBareSecret(assignment, kind);
}

/** What ends a value that has no quotes. */
function barePattern(name: string, joint: string, lead: string, rest: string, { syntax }: TextKind): RegExp {
  if (/\$\{[\w.-]*$/.test(lead) || joint.includes('${')) return VALUE.fallback;
  if (joint.endsWith('>') && !joint.endsWith('=>')) return VALUE.element;
  if (joint === '=' && lead.endsWith(';')) return VALUE.connection;
  if ((syntax === 'config' && startsLine(lead)) || /\n.*value: $|\n +$/.test(joint)) return VALUE.config;
  const isShellWord = joint === '=' && name === name.toUpperCase() && /(?:^|\s)$/.test(lead) && !CALL.test(rest);
  return isShellWord ? VALUE.shell : VALUE.bare;
}

/** The start and end of each value that its name shows to be a secret, in order. */
export function findNamedSecrets(text: string, kind: TextKind): Span[] {
  const found: Span[] = [];
  LAST_WORD.lastIndex = 0;
  for (let match = LAST_WORD.exec(text); match; match = LAST_WORD.exec(text)) {
    const [from, nameEnd] = [nameStart(text, match.index), LAST_WORD.lastIndex];
    const name = text.slice(from, match.index) + match[1];
    const before = text.slice(Math.max(0, from - JUDGED_LENGTH), from);
    // The name of a call may be on the line above its first argument.
    const lead = before.slice(before.lastIndexOf('\n') + 1);
    const joined = jointAt(text, nameEnd, name, () => (/\(\s+["']$/.test(before) ? before : lead));
    const nameKind = joined && kindOfName(name);
    if (!joined || !nameKind) continue;

    const joint = text.slice(nameEnd, joined.end);
    const quote = textAt(OPENING_QUOTE, text, joined.end);
    const start = joined.end + quote.length;
    // In `"password: " + input` the quote closes a string.
    if (quote && /^(?:\s|[,;)]|[.+]\s?\$|["'] ?[.+]|\+\w+[+;)])/.test(text.slice(start, start + 40))) continue;

    const rest = text.slice(start, start + JUDGED_LENGTH);
    const pattern = quote
      ? VALUE[quote.endsWith('\\"') ? '\\"' : (quote.slice(-1) as '"' | "'" | '`')]
      : barePattern(name, joint, lead, rest, kind);
    const endsSentence = !quote && (pattern === VALUE.bare || (pattern === VALUE.shell && kind.syntax !== 'config'));
    const trim = (value: string): string => (endsSentence ? value.replace(/(?<!\.)[.,;:)]$/, '') : value);
    const value = trim(textAt(pattern, rest, 0));
    const after = text.slice(start + value.length, start + value.length + 8);
    if (!isSecret({ name, nameKind, bond: joined.bond, joint, isQuoted: quote !== '', value, lead, after }, kind))
      continue;

    LAST_WORD.lastIndex = start + trim(textAt(pattern, text, start)).length;
    found.push([start, LAST_WORD.lastIndex]);
  }
  return found;
}
