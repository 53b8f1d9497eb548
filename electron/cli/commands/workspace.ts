import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { ACCESS_DESCRIPTIONS, type AccessLevel } from '@shared/access';
import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { addWorkspace, removeWorkspace, requireWorkspace } from '@/platform/config/workspaces';
import { WorkspaceTokens } from '@/platform/secrets/workspace-tokens';
import { forgetSource, sweepDerivedData } from '@/servers/host/derived-data';
import { print, printJson } from '../terminal/output';
import { refuseAgents } from '../terminal/user-only';

export async function add(dir: string, options: { access?: AccessLevel }): Promise<void> {
  refuseAgents();
  const { root, access } = await addWorkspace(dir, options.access);
  print(`Added ${root} with access level ${access}. ${ACCESS_DESCRIPTIONS[access]}`);
}

export function list({ json }: { json?: boolean }): void {
  sweepDerivedData();
  const { workspaces: added, defaultRoot } = readSettings();
  const workspaces = added.map(({ root, access }) => ({
    root,
    name: basename(root),
    access,
    isDefault: root === defaultRoot,
    missing: !existsSync(root),
  }));
  if (json) return printJson({ ok: true, workspaces });
  if (workspaces.length === 0) print('No workspaces yet. Add one with `deckhand workspace add DIR`.');
  for (const { root, access, isDefault, missing } of workspaces) {
    print(`${access.padEnd(4)}  ${root}${isDefault ? '  (default)' : ''}${missing ? '  (folder is missing)' : ''}`);
  }
}

export async function remove(dir: string): Promise<void> {
  refuseAgents();
  const root = await removeWorkspace(dir);
  await forgetSource(root);
  sweepDerivedData();
  await new WorkspaceTokens().forget(root);
  print(`Removed ${root} and its search index. Its files and memory were not touched.`);
}

async function tokenOf(dir: string): Promise<string> {
  const { value, keychainError } = await new WorkspaceTokens().get(requireWorkspace(dir).root);
  if (keychainError) throw DeckhandError.from(keychainError);
  return value;
}

export async function token(dir: string): Promise<void> {
  refuseAgents();
  print(await tokenOf(dir));
}

export async function httpHeaders(dir: string): Promise<void> {
  print(JSON.stringify({ Authorization: `Bearer ${await tokenOf(dir)}` }));
}
