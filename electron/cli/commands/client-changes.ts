import type { ChangePreview } from '@shared/contract/clients';
import { connect } from '@/platform/storage/sqlite-file';

const VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete' };

/** A preview as the terminal shows it. */
export function describePreview({ name, files, notes }: ChangePreview): string {
  const changes = files.map(({ kind, path, diff }) => `${VERBS[kind]} ${path}\n${diff}`);
  return [`== ${name}`, ...(changes.length > 0 ? changes : ['No change needed.']), ...notes, ''].join('\n');
}

/** A server answers its handshake without SQLite, which each major version of Node needs built anew. Entries name our Node. */
export function requireSqlite(): void {
  connect(':memory:', {}).close();
}
