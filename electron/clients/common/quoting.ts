import { type Launch, POWERSHELL_GUARD } from './launch';

export type Shell = 'sh' | 'cmd' | 'powershell';

type Quote = (word: string) => string;

const quoteForSh: Quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
// PowerShell also ends a string at a typographic quote.
const quoteForPowerShell: Quote = (word) => `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`;
// cmd expands %NAME% even in quotes, so a percent sign steps outside them. Backslashes before a quote are doubled.
const quoteForCmd: Quote = (word) =>
  word
    .split('%')
    .map((piece) => `"${piece.replace(/\\+$/, '$&$&')}"`)
    .join('^%');

const quoteAll = (words: string[], quote: Quote): string[] =>
  words.map((word) => (/^(--)?[a-z][a-z-]*$/.test(word) ? word : quote(word)));

/**
 * Cursor puts the line at the end of a pipeline, with or without a `&` before it. So it must be one command that starts
 * with a bare word, and variables are set by expressions among the arguments, which yield nothing.
 */
function powerShellLine({ command, args, env = {} }: Launch): string {
  const assignments = Object.entries(env).map(([name, value]) => `$($env:${name} = ${quoteForPowerShell(value)})`);
  const bareWord = command.replace(/[^\p{L}\p{N}:\\/._-]/gu, '`$&');
  return [bareWord, ...assignments, ...quoteAll(args, quoteForPowerShell)].join(' ');
}

/** One line that makes `shell` run `launch`, whatever characters its paths hold. */
export function commandLine(launch: Launch, shell: Shell): string {
  if (shell === 'powershell') return powerShellLine(launch);
  const { command, args, env = {} } = launch;
  const quote = shell === 'sh' ? quoteForSh : quoteForCmd;
  const assignments = Object.entries(env).map(([name, value]) =>
    shell === 'sh' ? `${name}=${quote(value)} ` : `set ${name}=${value.replace(/[%^&|<>()!]/g, '^$&')}&& `,
  );
  // `cmd /c` strips the outer quotes of a line that starts with one, so no line does.
  return assignments.join('') + (shell === 'cmd' ? '@' : '') + [quote(command), ...quoteAll(args, quote)].join(' ');
}

/**
 * A line that succeeds whatever becomes of `launch`, since clients take a hook's failure for a refusal.
 * Outside PowerShell it stays one command: Cursor appends its input to the line, and Codex may hand it to fish.
 */
export function unfailingLine(launch: Launch, shell: 'sh' | 'powershell'): string {
  if (shell === 'powershell') return commandLine(launch, shell) + POWERSHELL_GUARD;
  const args = ['-c', '"$@" || echo {}', 'sh', launch.command, ...launch.args];
  return commandLine({ ...launch, command: '/bin/sh', args }, shell);
}
