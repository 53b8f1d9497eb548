// Test paths follow conventions that many languages share, and masking needs them below the index.

/** Not a complete list: a language that is missing here is only masked more strictly. */
export const CODE_FILE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|rb|rake|go|rs|java|kts?|scala|groovy|gradle|cs|fs|vb|php|swift|mm?|dart|[ch](?:pp|c|h|xx)?|exs?|lua|p[lm]|zig|tf|bicep|proto|graphql)$/i;

const SURE_DATA = /(?:^|\/)(?:(?:tests?|spec)\/\w*fixtures|__fixtures__|__snapshots__|testdata)\//;
/** Frameworks also load what a real installation starts with from `fixtures`. */
const LIKELY_DATA = /(?:^|\/)(?:_*fixtures?_*|test[_-]?data)\//i;

const SURE_FOLDER =
  /(?:^|[/.])(?:tests?|Test|\w*Tests|__tests__|__mocks__|specs?|e2e|cypress)\/|(?:\.|(?:^|\/)src\/)\w+Test\/|(?:^|\/)unittest\//;
const LIKELY_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|(?:[\w-]+-)?test(?:ing)?-(?:support|utils)|[\w.]+\.(?:Unit|Integration)?Tests?\.\w+)\//i;
const TEST_SOURCE_SET = /(?:^|\/)src\/test[A-Z]\w*\//;

const SURE_NAME = /(?:[._-](?:test|spec)|\.cy|[a-z]Tests?)\.\w+$|(?:^|\/)(?:test_\w+|tests|conftest)\.py$/;
/** Of code only: `test_linux.yml` is a workflow. `test-runner.ts`, `test_email.tsx` and `commands/test.ts` are the product's. */
const LIKELY_CODE_NAME =
  /(?:(?:^|\/)(?:tests|test-?(?:utils?|helpers?|setup))|^(?:src\/)?test|[._]tests|_test_helper|\dTests?)\.\w+$|(?:^|\/)test_[^/]*$(?<!\.[cm]?[jt]sx?)/;

export interface TestPath {
  kind: 'test' | 'data';
  /** Nothing but tests uses such a file. Masking relaxes only for these, so a new rule starts as a likely one. */
  isSure: boolean;
}

/** Whether a path from the project's root is that of a test or of its data. */
export function classifyTestPath(path: string): TestPath | undefined {
  if (SURE_DATA.test(path)) return { kind: 'data', isSure: true };
  const isNamed = SURE_FOLDER.test(path) || SURE_NAME.test(path);
  // A config file in a folder named `test` may be that of a test server.
  const isSure = isNamed && CODE_FILE.test(path);
  if (LIKELY_DATA.test(path)) return { kind: 'data', isSure };
  const isLikely =
    isNamed ||
    LIKELY_FOLDER.test(path) ||
    TEST_SOURCE_SET.test(path) ||
    (LIKELY_CODE_NAME.test(path) && CODE_FILE.test(path));
  return isLikely ? { kind: 'test', isSure } : undefined;
}

export const isTestPath = (path: string): boolean => classifyTestPath(path) !== undefined;
