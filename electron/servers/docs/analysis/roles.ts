import { anyOf, languageOf } from '@/code-index/languages';
import { classifyTestPath, type TestPath } from '@/platform/text/test-paths';

/** What a file is for. Only `product` files describe what the project itself does. */
export type Role =
  | 'product'
  | 'test'
  | 'fixture'
  | 'example'
  | 'docs'
  | 'tooling'
  | 'migration'
  | 'translation'
  | 'vendored'
  | 'generated';

const DOCS = /^(docs?|documentation|website|site)\/|\/docs\/.*\.(mdx?|rst|adoc)$/i;

const testsOfKind = (kind: TestPath['kind']) => ({ test: (path: string) => classifyTestPath(path)?.kind === kind });

const ROLES: [Role, Pick<RegExp, 'test'>][] = [
  [
    'vendored',
    /(^|\/)(vendor(ed)?|_vendor|third[_-]?party|node_modules|bower_components|bundled|(wwwroot|public|static)\/libs?)\//i,
  ],
  ['fixture', testsOfKind('data')],
  ['example', /(^|\/)(_?examples?|samples?|demos?|playground|docs_src|create-[\w-]+\/template[\w-]*)\//i],
  ['test', testsOfKind('test')],
  ['generated', anyOf(({ paths }) => paths?.generated, /(^|\/)_*generated_*\/|\.(gen|generated|pb|g|Designer)\.\w+$/)],
  ['docs', { test: (path) => DOCS.test(path) && !languageOf(path)?.habits?.codeInDocsFolder }],
  ['migration', /(^|\/)((\w+_)?migrations|alembic|db\/migrate)\//i],
  ['translation', /(^(resources\/)?lang|(^|\/)(locales?|translations))\/[a-z]{2}([_-]\w+)?\//],
  [
    'tooling',
    anyOf(
      ({ paths }) => paths?.tooling,
      /(^|\/)(\.[^/]+|scripts?|bench(es|marks?|suite)?|fuzz|brew|packaging)\/|^(ci|release|tools|hack|dev|build|build-(logic|support))\/|(^|\/)(\.[^/]+|[\w.-]+\.config\.\w+)$/,
    ),
  ],
];

/** Where folders are package names, `org/example/samples` is no example. */
const PACKAGE_FOLDERS = anyOf(({ paths }) => paths?.packageFolders);

export function roleOf(path: string): Role {
  const telling = path.replace(PACKAGE_FOLDERS, '');
  return ROLES.find(([, pattern]) => pattern.test(telling))?.[0] ?? 'product';
}
