import { relativePosix } from '@/platform/files/paths';

/** What a person approves: the command, then each given circumstance that changes what it does. */
export function approvalDetail(line: string, root: string, cwd: string, others: Record<string, unknown> = {}): string {
  const given = Object.entries({ cwd: relativePosix(root, cwd) || undefined, ...others })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `\n# ${name}: ${JSON.stringify(value)}`);
  // A command that ends in such lines itself must not pass for one that was approved with them.
  const imitates = /\n# \w+: /.test(line) ? '\n# (all of the above is the command)' : '';
  return line + imitates + given.join('');
}
