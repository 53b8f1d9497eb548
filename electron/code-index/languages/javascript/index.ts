import type { Language } from '../../language-kit/language';
import { SCRIPT_FACTS, SCRIPT_LEXER } from './facts';
import { GRAMMARS } from './grammar';
import { CONFIG_FILES, scriptResolver } from './imports';
import { npm } from './npm';
import { SCRIPT_SERVER } from './server';

const SHARED = {
  server: SCRIPT_SERVER,
  lexer: SCRIPT_LEXER,
  facts: SCRIPT_FACTS,
  imports: { resolver: scriptResolver },
  habits: { importedScriptsAreLibraries: true },
} satisfies Partial<Language>;

export const javascriptFamily: Language[] = [
  {
    ...SHARED,
    id: 'javascript',
    name: 'JavaScript',
    extensions: ['js', 'jsx', 'mjs', 'cjs'],
    grammar: GRAMMARS.javascript,
    imports: { configFiles: CONFIG_FILES, resolver: scriptResolver },
    paths: { folderFront: /^index\.js$/, components: /\.jsx$/ },
    ecosystems: [npm],
    tools: {
      styleConfigs: [
        ['ESLint', /(^|\/)(\.eslintrc|eslint\.config\.)/],
        ['Prettier', /(^|\/)(\.prettierrc|prettier\.config\.)/],
        ['Biome', /(^|\/)biome\.jsonc?$/],
        ['Oxlint', /(^|\/)\.oxlintrc/],
        ['Oxfmt', /(^|\/)\.oxfmtrc/],
      ],
      styleTools: ['prettier', 'eslint', 'xo'],
      testLibraries:
        /^(jest|vitest|mocha|ava|jasmine|tap|supertest|cypress|@playwright\/test|@testing-library\/\w+|nyc|c8)$/,
      testSettings: /(^|\/)((vitest|jest|playwright|cypress)\.config|\.mocharc)\.\w+$/,
      coverageSettings: /(^|\/)\.nycrc/,
      testCommand: /vitest|jest|mocha/,
      publishCommand: /(npm|pnpm|yarn|changeset) (run )?(\w+:)?publish/,
      versionFiles: { '.nvmrc': 'node', '.node-version': 'node' },
    },
  },
  {
    ...SHARED,
    id: 'typescript',
    name: 'TypeScript',
    extensions: ['ts', 'mts', 'cts'],
    grammar: GRAMMARS.typescript,
    paths: { folderFront: /^index\.ts$/, declarations: /(^|\/)types\.ts$/, aside: /\.d\.[cm]?ts$/ },
    tools: { styleConfigs: [['TypeScript', /(^|\/)tsconfig\.json$/]] },
  },
  {
    ...SHARED,
    id: 'tsx',
    name: 'TypeScript',
    extensions: ['tsx'],
    grammar: GRAMMARS.tsx,
    paths: { components: /\.tsx$/ },
  },
];
