import { expect, test } from 'vitest';
import { hasGuardedName } from '@/servers/coder/changes/guarded-names';
import { coder } from './commands/coder';

const words = (text: string) => text.trim().split(/\s+/);

test('every name that hook managers, mise, package managers and CI services read is guarded, and ordinary files are not', () => {
  const lefthook = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
    ['', '-local'].flatMap((local) => words('yml yaml toml json jsonc').map((type) => `${stem}${local}.${type}`)),
  );
  const others = words(`
    .lefthook/pre-commit/check.sh .lefthook-local/pre-push/x mise.toml .mise.toml mise.local.toml .mise.local.toml
    mise.production.toml .mise.ci.local.toml mise/config.toml mise/config.local.toml .mise/config.toml .config/mise.toml
    .config/mise/config.toml .config/mise/conf.d/a.toml mise-tasks/build .mise-tasks/build mise/tasks/build .tool-versions
    .travis.yml Jenkinsfile ci/Jenkinsfile.release azure-pipelines.yml bitbucket-pipelines.yml .gitea/workflows/a.yml
    .huskyrc.json .lintstagedrc lint-staged.config.mjs web/.vscode/tasks.json .GitHub/Workflows/a.yml a/HEAD
    .npmrc web/.npmrc .yarnrc .yarnrc.yml .yarn/releases/yarn-4.cjs .yarn/plugins/a.cjs .pnpmfile.cjs bunfig.toml
    .cargo/config .cargo/config.toml rust-toolchain rust-toolchain.toml`);
  expect([...lefthook, ...others].filter((path) => !hasGuardedName(path))).toEqual([]);
  const ordinary = words(`
    src/promise.toml src/mise/index.ts docs/lefthook.md .github/CODEOWNERS .config/app.json package.json src/head/index.ts
    src/jenkinsfile-parser.ts Cargo.toml .gitignore .gitmodules .yarn/patches/a.patch .cargo/audit.toml`);
  expect(ordinary.filter(hasGuardedName)).toEqual([]);
});

test('moving a folder needs approval if something in it is guarded in its old place or its new one', async () => {
  const files = { 'app/deep/.mcp.json': '{}', 'settings/mise/anything.txt': '', 'plain/index.ts': '' };
  const { invoke } = await coder(files, { access: 'ask' });
  const move = async (source: string, destination: string) =>
    (await invoke('move_file', { source, destination })).error?.code;
  expect([await move('app', 'web'), await move('settings', '.config'), await move('plain', 'src')]).toEqual([
    'approval_required',
    'approval_required',
    undefined,
  ]);
});
