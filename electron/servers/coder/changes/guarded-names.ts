import picomatch from 'picomatch';
import { CLIENT_GUARDED_NAMES } from '@shared/known-clients';
import { lazy } from '@shared/lazy';

const DATA = '{yml,yaml,toml,json,jsonc}';
const SCRIPT = '{js,cjs,mjs,ts,cts,mts}';

/** Files and folders from which git, a coding client, an editor, a shell or CI starts programs unasked. In lower case. */
const GUARDED = {
  git: '.git .githooks .git-hooks',
  husky: `.husky .huskyrc .huskyrc.* husky.config.${SCRIPT}`,
  lefthook: `{.,}lefthook{,-local}.${DATA} .lefthook .lefthook-local`,
  otherHooks: `.pre-commit-config.{yaml,yml} {.,}prek.toml .overcommit.yml .local-overcommit.yml hk{,.local}.pkl
    captainhook.json grumphp{,.dist}.{yml,yaml}{,.dist} {.,}simple-git-hooks.{json,js,cjs,mjs}
    .lintstagedrc .lintstagedrc.* lint-staged.config.${SCRIPT}`,
  mise: `{.,}{mise,rtx}{,.*}.toml .miserc.toml .mise .config/mise mise/{config{,.*}.toml,conf.d,tasks} {.,}mise-tasks
    .tool-versions`,
  // Clients start servers with npx or the like, and editors run cargo, in the project's folder.
  packageManagers: `.npmrc .yarnrc .yarnrc.yml .yarn/{releases,plugins} .pnpmfile.{cjs,mjs} bunfig.toml
    .cargo/config{,.toml} rust-toolchain{,.toml}`,
  direnv: '.envrc .envrc.*',
  clients: CLIENT_GUARDED_NAMES.join(' '),
  // Deckhand cannot connect these, so they have no description.
  otherClients: '.aider.conf.yml .amazonq .factory .kilocode .qwen .roo',
  otherEditors: `.idea .run .helix .nvim.lua .nvimrc .exrc .dir-locals{,-2}.el
    .devcontainer .devcontainer.json .gitpod.yml`,
  github: '.github/{workflows,actions} .{gitea,forgejo}/workflows',
  otherCi: `*.gitlab-ci.{yml,yaml} .gitlab/ci .circleci .travis.yml jenkinsfile jenkinsfile.* *.jenkinsfile
    {.,}azure-pipelines*.{yml,yaml} .azure-pipelines bitbucket-pipelines.yml .drone.{yml,yaml,star,jsonnet}
    .woodpecker .woodpecker.{yml,yaml} .buildkite buildkite.{yml,yaml,json} {.,}appveyor.yml .cirrus.{yml,star}
    .semaphore .teamcity cloudbuild.{yml,yaml,json} buildspec.{yml,yaml}`,
  deckhand: '.handover.{yml,yaml}',
};

/** A HEAD file can turn its folder into a bare repository, whose config git then obeys. `.github` may become a link. */
const GUARDED_AS_LAST_NAME = /(^|\/)(head|\.github)$/;

const isGuardedPath = lazy(() => {
  const globs = Object.values(GUARDED).flatMap((names) => names.split(/\s+/));
  const anywhere = globs.map((glob) => `**/${glob}/**/*`);
  return picomatch(anywhere, { dot: true, windows: false, flags: 's' });
});

/** Whether a path from the root is, by its name alone, one that makes something else run. */
export function hasGuardedName(path: string): boolean {
  // macOS and Windows take these spellings for the same name.
  const names = path.split('/').map((name) => name.toLowerCase().replace(/\p{Cf}|:.*|[. ]+$/gu, ''));
  const plain = names.join('/');
  return GUARDED_AS_LAST_NAME.test(plain) || isGuardedPath()(`${plain}/inside`);
}
