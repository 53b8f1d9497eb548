import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { realDataFolder } from '@/platform/files/confine';
import { isInside, relativePosix } from '@/platform/files/paths';
import { settingsIn } from '@/platform/git/config-file';
import { findGitDirectory } from '@/platform/git/git-folder';
import { GENERATED_FOLDERS, literalRule } from '@/platform/project-files/rules';

/** What a checkout ignores besides its `.gitignore` files and the user's own, which git finds by itself. */
export interface IgnoreRules {
  /** Git's options that name the ignore file of the checkout's config. */
  settings: string[];
  /** Its `info/exclude`. */
  file: string | undefined;
  patterns: string[];
}

export function ignoreRulesOf(top: string): IgnoreRules {
  const gitDirectory = findGitDirectory(top)?.gitDirectory;
  const [file, config] = ['info/exclude', 'config'].map((name) =>
    gitDirectory && existsSync(join(gitDirectory, name)) ? join(gitDirectory, name) : undefined,
  );
  const namesIgnoreFile = config && /excludesfile/i.test(readFileSync(config, 'latin1'));
  const settings = namesIgnoreFile ? settingsIn(config, '^core\\.excludesfile$') : [];
  const data = isInside(top, realDataFolder()) ? [literalRule(relativePosix(top, realDataFolder()))] : [];
  return {
    settings: settings.flatMap(({ key, value }) => ['-c', `${key}=${value}`]),
    file,
    patterns: [...GENERATED_FOLDERS, ...data].map((folder) => `${folder}/`),
  };
}
