import { win32 } from 'node:path';
import type { TextKind } from '@shared/secret-values';
import { classifyTestPath, CODE_FILE } from './test-paths';

const CONFIG =
  /\.(?:ya?ml|properties|ini|cfg|cnf|conf|toml)(?:\.(?:example|sample|dist|template|j2))?$|(?:^|\/)\.git\/config$/i;

const STORY = /[._-]stories\.\w+$/;
const TRANSLATION =
  /(?:^|\/)(?:_?locales?|langs?|languages|i18n|l10n|intl|translations?)\/|\.(?:pot?|xlf|xliff|arb|strings|ftl)$|(?:^|\/)messages(?:_\w+)?\.properties$|\.[a-z]{2}(?:-\w+)?\.resx$/i;

/** The folders above a project say nothing about its files. */
const inProject = (path: string): string =>
  win32.isAbsolute(path) ? win32.basename(path) : path.replaceAll('\\', '/');

export const isTranslation = (path: string): boolean => TRANSLATION.test(inProject(path));

/** What a file's path, relative to its project, says about its text. */
export function textKindOf(path: string): TextKind {
  const syntax = CODE_FILE.test(path) ? 'code' : CONFIG.test(path) ? 'config' : 'unknown';
  const isTest = classifyTestPath(inProject(path))?.isSure;
  return { syntax, isMadeUp: isTest || (syntax === 'code' && STORY.test(path)) || isTranslation(path) };
}
