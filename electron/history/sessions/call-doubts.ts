import { posix } from 'node:path';
import { statement } from '../calls/database';
import { doubtClaims, type Watch } from '../checkpoints/watches';

// No system says who wrote a file, so these go by what a call is known to do.

/** A person hardly saves a file during a shorter one. */
const LONG_CALL_MS = 2000;
/** What a call that was cut off wrote later than this after its start may be somebody else's. */
const CUT_OFF_WITHIN_MS = 60_000;

const LOOKING_TOOLS = new Set(['run_tests', 'code_get_diagnostics']);
const RUNNER = '((npx|bunx|(uv|poetry|pipenv) run|(pnpm|bundle) exec|python3? -m|timeout \\S+|time|\\w+=\\S*) )*';
const LOOKS = [
  'cd|ls|cat|head|tail|wc|e?grep|rg|find|echo|sleep|true|git (status|diff|log|show|grep|blame)|gh (run|pr) (watch|view|checks)',
  'pytest|unittest|tox|mypy|pyright|vitest|jest|mocha|tsc --noEmit|eslint|rspec|phpunit|ctest|node --test',
  '(npm|pnpm|yarn|bun)( run)? (test|typecheck)|(go|cargo|dotnet|swift|mix|make|mvn|(\\./)?gradlew?) (test|check|vet)',
];
const LOOKING_COMMAND = new RegExp(`^${RUNNER}(${LOOKS.join('|')})( |$)`);
const MAY_WRITE = /[>`]|\$\(|\s(-u|--\S*(fix|write|update)\S*|-delete|-exec\w*)(\s|$)/;

/** Whether a command line only reads, waits or runs tests, as far as its words show. */
export function onlyLooks(line: string): boolean {
  const plain = line.replace(/\d?>(&\d| ?\/dev\/null)/g, '');
  const commands = plain.split(/[;&|\n]+/).map((command) => command.trim());
  return !MAY_WRITE.test(plain) && commands.every((command) => !command || LOOKING_COMMAND.test(command));
}

function callOf({ call_id }: Watch): { tool: string; command: string | null } | undefined {
  const query = "SELECT tool, arguments ->> 'command' AS command FROM calls WHERE id = ?";
  return statement<{ tool: string; command: string | null }>(query).get(call_id);
}

/** People go on editing while tests run. A deletion stays the call's, as that is what a test gone wrong does. */
export function doubtBystanders(watch: Watch): void {
  const call = !watch.paths && Date.now() - watch.started_ms > LONG_CALL_MS ? callOf(watch) : undefined;
  if (!call || !(call.command === null ? LOOKING_TOOLS.has(call.tool) : onlyLooks(call.command))) return;
  doubtClaims(watch, ({ after_hash }) => after_hash === null);
}

/**
 * A call whose end was never told may have been refused, after which a person often does the job by hand.
 * So only what it names, and what was written soon, stays its own.
 */
export function doubtCutOff(watch: Watch, hasClientDied: boolean): void {
  const command = callOf(watch)?.command ?? '';
  const isNamed = (path: string): boolean =>
    watch.paths ? hasClientDied : !onlyLooks(command) && command.includes(posix.basename(path));
  doubtClaims(
    watch,
    ({ path, written_ms }) => isNamed(path) && (written_ms ?? 0) < watch.started_ms + CUT_OFF_WITHIN_MS,
  );
}
