import { MASK, maskSecrets } from '@shared/mask-secrets';
import { isSecretFile } from '@/platform/secrets/secret-files';
import { sql } from '@/platform/storage/sqlite';
import { sha256 } from '@/platform/text/sha256';
import { type Action, approvalsDatabase, withVisibleControls } from './database';

/** Allows exactly one action in one workspace, for every client. Its `detail` has secrets masked. */
export interface Rule extends Action {
  id: number;
  at: string;
}

function fingerprint({ root, tool, detail }: Action): string {
  return sha256(JSON.stringify([root, tool, detail]));
}

export function hasRule(action: Action): boolean {
  return sql(approvalsDatabase(), 'SELECT 1 FROM rules WHERE fingerprint = ?').get(fingerprint(action)) !== undefined;
}

/** In the diff of a file of secrets any line may be one, so only the names stay. */
function withoutSecretLines(detail: string): string {
  return detail
    .split(/^(?=--- (?:a\/.*|\/dev\/null)\n\+\+\+ )/m)
    .map((part) => {
      const [header = '', ...paths] = /^--- (.*)\n\+\+\+ (.*)\n/.exec(part) ?? [];
      if (!paths.some(isSecretFile)) return part;
      const lines = part.slice(header.length);
      return header + lines.replace(/^([ +-](?:(?:export )?[\w.-]+ ?=(?!=|$) ?)?).+/gm, `$1${MASK}`);
    })
    .join('');
}

export function addRule(action: Action): void {
  const shown = withVisibleControls(maskSecrets(withoutSecretLines(action.detail)).text);
  const insert = sql(
    approvalsDatabase(),
    'INSERT OR IGNORE INTO rules (at, root, tool, detail, fingerprint) VALUES (?, ?, ?, ?, ?)',
  );
  insert.run(new Date().toISOString(), action.root, action.tool, shown, fingerprint(action));
}

/** Newest first; those of every workspace unless `root` is given. */
export function listRules(root?: string): Rule[] {
  const query = 'SELECT id, at, root, tool, detail FROM rules WHERE root = coalesce(?, root) ORDER BY id DESC';
  return sql<Rule>(approvalsDatabase(), query).all(root);
}

export function revokeRule(id: number): void {
  sql(approvalsDatabase(), 'DELETE FROM rules WHERE id = ?').run(id);
}
