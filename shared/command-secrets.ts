// Finds the passwords that programs take under a short option or by position. `--password` and its like are names.

import type { Span } from './secret-spans';
import { isCredential, type TextKind } from './secret-values';

/** Between two arguments, in a command line or in a list of strings. */
const GAP = String.raw`(?:(?: |\\\r?\n)+|\\?["'],\s*)`;
const QUOTE = String.raw`(?:\\?["'])?`;
const ARGUMENTS = String.raw`(?:[^\n|&;]|\\\r?\n){0,200}?`;

const option = (name: string, joint = GAP): string => `${ARGUMENTS}[\\s"']${name}${joint}`;
const ATTACHED_OR_APART = `${GAP}?`;

/** A program, and what stands between its name and a password. */
const PROGRAMS: [program: string, lead: string][] = [
  ['(?:redis|valkey|keydb)-(?:cli|benchmark)', option('(?:-a|--pass)')],
  ['mysql(?:dump|admin|import|check)?|mariadb(?:-dump|-admin)?|7za?', option('-p', '(?![\\s,]|["\'],)')],
  [
    'mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell|twine upload|rabbitmqadmin',
    option('-p', `${GAP}(?!${QUOTE}[\\d.]+:\\d)`),
  ],
  ['(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login', option('-p', ATTACHED_OR_APART)],
  ['sshpass', ` -p${ATTACHED_OR_APART}`],
  ['sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|(?:un)?zip', option('-P', ATTACHED_OR_APART)],
  ['ldap(?:search|add|modify|delete|passwd|whoami)', option('-w')],
  ['nuget push', option('-k')],
  ['keytool|jarsigner', option('-(?:src|dest)?(?:store|key)pass')],
  ['openssl', option('pass:', '')],
  ['smbclient', option('-U', `${GAP}${QUOTE}[\\w.\\\\/-]{1,64}%`)],
  ['htpasswd', String.raw` -[a-zA-Z]{0,4}b[a-zA-Z]{0,4}(?: [^\s|&;>]{1,200}){1,2} (?![|&;>])`],
  ['rabbitmqctl (?:add_user|change_password)', String.raw` \S{1,100} `],
  ['curl', option('(?:-u|--user|--proxy-user)', `(?:=|${GAP})?(?=${QUOTE}[^\\s:"']{1,100}:)`)],
  ['echo', String.raw`(?: -n)? (?=[^\n|]{1,200}\|[^\n|]{1,200}(?:--password-stdin|sudo -S))`],
];

const PROGRAM = new RegExp(`\\b(?:${PROGRAMS.map(([program]) => program).join('|')})(?=[ "'\\\\])`, 'g');
const LEADS = PROGRAMS.map(([program, lead]) => [new RegExp(`^(?:${program})$`), new RegExp(lead, 'y')] as const);
const ARGUMENT = /(\\?["'])?((?<=")[^\n"\\]{1,200}(?=\\?")|(?<=')[^\n']{1,200}(?=')|(?!-)[^\s"'`\\;|]{1,200})/y;

export function findCommandSecrets(text: string, kind: TextKind): Span[] {
  const found: Span[] = [];
  for (const { 0: program, index } of text.matchAll(PROGRAM)) {
    const lead = LEADS.find(([name]) => name.test(program))?.[1];
    if (!lead) continue;
    // A command may hold several passwords.
    for (lead.lastIndex = index + program.length; lead.test(text) && lead.lastIndex < index + 400;) {
      ARGUMENT.lastIndex = lead.lastIndex;
      const argument = ARGUMENT.exec(text)?.[2];
      // In `"mysql -p" + password` the quote closes a string.
      if (!argument || /^[\s,)]/.test(argument)) break;
      const password = program === 'curl' ? argument.slice(argument.indexOf(':') + 1) || argument : argument;
      if (isCredential(password, kind)) found.push([ARGUMENT.lastIndex - argument.length, ARGUMENT.lastIndex]);
      lead.lastIndex = ARGUMENT.lastIndex;
    }
  }
  return found;
}
