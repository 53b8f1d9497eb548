import { win32 } from 'node:path';
import type { TextKind } from '@shared/secret-values';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rb|rake|go|rs|java|kts?|scala|groovy|gradle|cs|fs|vb|php|swift|mm?|dart|[ch](?:pp|c|h|xx)?|exs?|lua|p[lm]|zig|tf|bicep|proto|graphql)$/i;
const CONFIG =
  /\.(?:ya?ml|properties|ini|cfg|cnf|conf|toml)(?:\.(?:example|sample|dist|template|j2))?$|(?:^|\/)\.git\/config$/i;

/** Only code counts: a config file in a folder named `test` may be that of a test server. */
const TEST_CODE =
  /(?:^|[/.])(?:tests?|\w*Tests?|__tests__|__mocks__|specs?|e2e|cypress)\/|[._-](?:test|spec|stories|cy)\.\w+$|(?:^|\/)(?:test_\w+|tests|conftest)\.py$|[a-z]Tests?\.\w+$/;
const TEST_DATA = /(?:^|\/)(?:(?:tests?|spec)\/\w*fixtures|__fixtures__|__snapshots__|testdata|unittest)\//;
const TRANSLATION =
  /(?:^|\/)(?:_?locales?|langs?|languages|i18n|l10n|intl|translations?)\/|\.(?:pot?|xlf|xliff|arb|strings|ftl)$|(?:^|\/)messages(?:_\w+)?\.properties$|\.[a-z]{2}(?:-\w+)?\.resx$/i;

/** The folders above a project say nothing about its files. */
const inProject = (path: string): string =>
  win32.isAbsolute(path) ? win32.basename(path) : path.replaceAll('\\', '/');

export const isTranslation = (path: string): boolean => TRANSLATION.test(inProject(path));

/** What a file's path, relative to its project, says about its text. */
export function textKindOf(path: string): TextKind {
  const syntax = CODE.test(path) ? 'code' : CONFIG.test(path) ? 'config' : 'unknown';
  const isTest = (syntax === 'code' && TEST_CODE.test(inProject(path))) || TEST_DATA.test(inProject(path));
  return { syntax, isMadeUp: isTest || isTranslation(path) };
}
