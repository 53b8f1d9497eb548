import { expect, test } from 'vitest';
import { maskFile } from '@/platform/secrets/mask-file';
import { classifyTestPath } from '@/platform/text/test-paths';
import { roleOf } from '@/servers/docs/analysis/roles';

const isMasked = (path: string) => !maskFile(path, 'password = "hunter2"\n').text.includes('hunter2');

// The path, its role in the documents, and whether a made-up password in it is masked.
test.each([
  ['src/__mocks__/api.ts', 'test', false],
  ['cypress/support/login.js', 'test', false],
  ['src/login.cy.ts', 'test', false],
  ['ShopTests/Cart.swift', 'test', false],
  ['app/src/androidTest/Cart.kt', 'test', false],
  ['shop/tests.py', 'test', false],
  ['cart_test.go', 'test', false],
  ['testdata/users.yml', 'fixture', false],
  ['shop/fixtures/admin.py', 'fixture', true],
  ['test/values.yaml', 'test', true],
  ['Shop.Tests.Unit/Cart.cs', 'test', true],
  ['src/test-utils/login.ts', 'test', true],
  ['src/testFixtures/Cart.java', 'test', true],
  ['lib/test_cart.rb', 'test', true],
  ['src/cart/tests.rs', 'test', true],
  ['test.js', 'test', true],
  ['src/test-runner.ts', 'product', true],
  ['emails/test_email.tsx', 'product', true],
  ['src/commands/test.ts', 'product', true],
  ['src/TypeSpec.java', 'product', true],
  ['SpeedTest/Program.cs', 'product', true],
  ['src/latest/contest.ts', 'product', true],
  ['src/Button.stories.tsx', 'product', false],
  ['.github/workflows/test_linux.yml', 'tooling', true],
])('%s is %s, and masked: %s', (path, role, masked) => {
  expect(roleOf(path)).toBe(role);
  expect(classifyTestPath(path) !== undefined).toBe(role === 'test' || role === 'fixture');
  expect(isMasked(path)).toBe(masked);
});

test('masking relaxes in no path beyond a fixed limit, however wide the classifier grows', () => {
  const code =
    /(?:^|[/.])(?:tests?|\w*Tests?|__tests__|__mocks__|specs?|e2e|cypress)\/|[._-](?:test|spec|stories|cy)\.\w+$|(?:^|\/)(?:test_\w+|tests|conftest)\.py$|[a-z]Tests?\.\w+$/;
  const data = /(?:^|\/)(?:(?:tests?|spec)\/\w*fixtures|__fixtures__|__snapshots__|testdata|unittest)\//;
  const folders = `src test TEST Tests spec Specs E2E e2e fixtures _fixtures test_data test-data TestData testdata
    __mocks__ A.Tests A.UnitTests.Db test-utils testFixtures jvmTest unittest cypress`.split(/\s+/);
  const stems = 'a test tests test_a test-a testutil a_tests a.spec a.cy aTest a2Test aSpec conftest'.split(' ');
  const paths = ['', ...folders.flatMap((one) => [`${one}/`, ...folders.map((two) => `${one}/${two}/`)])].flatMap(
    (folder) => stems.flatMap((stem) => ['py', 'rb', 'yml', 'txt'].map((ending) => `${folder}${stem}.${ending}`)),
  );
  const relaxed = paths.filter((path) => !isMasked(path));
  expect(relaxed).toContain('src/test_a.py');
  expect(relaxed.filter((path) => !data.test(path) && !(/\.(py|rb)$/.test(path) && code.test(path)))).toEqual([]);
});
