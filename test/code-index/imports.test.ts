import { expect, test } from 'vitest';
import { centrality, importGraph } from '@/code-index/imports/graph';
import { listFiles } from '@/code-index/queries';
import { reindex } from '@/code-index/reindex';
import { symbolsHolding } from '@/code-index/symbols/named';
import { scratchFolder, writeFiles } from '../support/sandbox';

async function indexed(files: Record<string, string>) {
  const root = writeFiles(scratchFolder(), files);
  await reindex(root);
  return root;
}

// The first file imports exactly those whose name or folder starts with "yes".
const PROJECTS: Record<string, Record<string, string>> = {
  typescript: {
    'src/a.ts': `import './yes1.js'; import '@/yes2'; import 'kit'; import 'no'; require('../yes4');`,
    'src/yes1.ts': '',
    'src/yes2/index.ts': '',
    'yes3/src/index.ts': '',
    'yes4.js': '',
    'src/no.ts': '',
    'tsconfig.json': '{ // Aliases\n"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    'yes3/package.json': '{"name": "kit"}',
  },
  'package.json': {
    'app/a.ts': `import '#db/pool'; import '#env'; import '@a/ui/icon'; import '@a/ui/forms/field'; import '@a/core';`,
    'app/package.json': '{"imports": {"#db/*": "./src/yes1/*.js", "#env": {"node": "./yes2.js"}}}',
    'app/src/yes1/pool.ts': '',
    'app/yes2.js': '',
    'package.json': '{"imports": {"#env": "./no.js"}}',
    'no.js': '',
    'ui/package.json': JSON.stringify({
      name: '@a/ui',
      exports: {
        './*': './no/*.ts',
        './icon': { types: './no.d.ts', import: './dist/yes3.js' },
        './forms/*': './yes4/*.tsx',
      },
    }),
    'ui/no.d.ts': '',
    'ui/no/icon.ts': '',
    'ui/src/yes3.ts': '',
    'ui/yes4/field.tsx': '',
    'core/package.json': '{"name": "@a/core", "main": "yes5.js"}',
    'core/yes5.js': '',
  },
  sveltekit: {
    'web/src/routes/+page.svelte': `<script>import '$lib/yes1.svelte'; import '$lib/yes2.js?raw';</script>`,
    'web/svelte.config.js': '',
    'web/src/lib/yes1.svelte': '',
    'web/src/lib/yes2.ts': '',
  },
  nuxt: { 'pages/a.vue': `<script>import '~/yes1'</script>`, 'nuxt.config.ts': '', 'yes1.ts': '' },
  swift: {
    'Sources/App/a.swift': 'import Kit\nlet a = Near(Far())',
    'Sources/App/yes1.swift': 'struct Near {}',
    'Sources/App/no.swift': 'extension Near {}',
    'Sources/Kit/yes2.swift': 'public struct Far {}',
    'Sources/Other/no.swift': 'public struct Far {}',
  },
  scala: {
    'A.scala': 'package a\npackage sub\nimport b.{Far}\nimport c._\nclass A(n: Near, f: Far, t: Tax)',
    'yes1.scala': 'package a.sub\nclass Near',
    'yes2.java': 'package b; class Far {}',
    'yes3.scala': 'package c\ntrait Tax',
    'no.scala': 'package d\nclass Far',
  },
  lua: {
    'plugin/a.lua': `require "x.yes1"\nlocal y = require('yes2')\nrequire "json"`,
    'lua/x/yes1.lua': '',
    'lua/yes2/init.lua': '',
    'lua/x/json.lua': '',
  },
  shell: {
    'ci/a.sh': `. "$(dirname "$0")/yes1.sh"\nsource "$ROOT"/lib/yes2.sh\n. ci/yes3.sh\n. /no.sh`,
    'ci/yes1.sh': '',
    'lib/yes2.sh': '',
    'ci/yes3.sh': '',
    'ci/no.sh': '',
  },
  vue: {
    'A.vue': `<template><p>it's here</p></template>\n<script>\nimport B from './yes1.vue'\n// import './no'\nimport './yes2'\n</script>`,
    'yes1.vue': '',
    'yes2.ts': '',
    'no.ts': '',
  },
  kotlin: {
    'm/A.kt': 'package a\nimport b.pay\nimport b.Far\nclass A(val n: Near) // Other',
    'n/no.kt': 'package a\nclass Near',
    'm/yes1.kt': 'package a\ndata class Near(val x: Int)',
    'yes2.kt': 'package b\ninternal fun <T> List<T>.pay() {}',
    'yes3.java': 'package b; class Far {}',
    'no.kt': 'package a\nobject Other\nactual class Near',
  },
  rails: {
    'app/a.rb': 'class A < Yes1\n  Shop::YesTwo::LIMIT # No\nend',
    'app/yes1.rb': 'class Yes1; end',
    'app/shop/yes_two.rb': 'module Shop\n  class YesTwo; end\nend',
    'app/no.rb': 'class No; end\nclass Yes1; end',
  },
  python: {
    'src/shop/a.py': 'from . import yes1\nfrom shop.yes2 import b\nimport json',
    'src/shop/__init__.py': '',
    'src/shop/yes1.py': '',
    'src/shop/yes2/__init__.py': '',
    'src/shop/json.py': '',
  },
  go: {
    'a.go': 'package a\nimport "example.com/m/b"\nfunc f() { b.Pay(); near() }',
    'go.mod': 'module example.com/m',
    'yes1.go': 'package a\nfunc near() {}',
    'b/yes2.go': 'package b\nfunc Pay() {}',
    'b/no.go': 'package b\nfunc Other() {}',
  },
  rust: {
    'src/a/mod.rs': 'mod yes1;\nuse crate::{b::yes2::Item, yes3};\nuse std::no;',
    'src/lib.rs': '',
    'src/a/yes1.rs': '',
    'src/b/mod.rs': '',
    'src/b/yes2.rs': '',
    'src/yes3.rs': '',
    'src/no.rs': '',
  },
  java: {
    'A.java': 'package a; import b.*; import static c.Tax.rate; class A { Near n; Far f; }',
    'yes1.java': 'package a; class Near {}',
    'yes2.java': 'package b; class Far {}',
    'yes3.java': 'package c; class Tax {}',
    'no.java': 'package d; class Far {}',
  },
  csharp: {
    'A.cs': 'using B; namespace A.Sub { class A { Near n; Far f; } }',
    'yes1.cs': 'namespace A; class Near {}',
    'yes2.cs': 'namespace B; class Far {}',
    'no.cs': 'namespace B; class Other {}',
  },
  c: { 'src/a.c': '#include "yes1.h"\n#include <x/yes2.h>\n', 'src/yes1.h': '', 'include/x/yes2.h': '' },
  ruby: {
    'lib/a.rb': `require 'x/yes1'\nrequire_relative 'yes2'\nrequire 'json'`,
    'lib/x/yes1.rb': '',
    'lib/yes2.rb': '',
    'lib/x/json.rb': '',
  },
  php: {
    'a.php': `<?php namespace A; use B\\{Far}; require 'yes3.php'; new Near();`,
    'yes1.php': '<?php namespace A; class Near {}',
    'yes2.php': '<?php namespace B; class Far {}',
    'yes3.php': '',
  },
};

test.for(Object.keys(PROJECTS))('%s imports resolve to files', async (language) => {
  const [importer, ...others] = Object.keys(PROJECTS[language]);
  const { imports } = await importGraph(await indexed(PROJECTS[language]));
  expect(
    imports
      .get(importer)!
      .flatMap(({ targets }) => targets)
      .toSorted(),
  ).toEqual(others.filter((path) => /yes.*(?<!json)$/.test(path)).toSorted());
});

test('queries give files, symbols and centrality, without generated documents', async () => {
  const root = await indexed({
    'a.js': `import './core.js';`,
    'a.test.js': `import './a.js';`,
    'core.js': 'class Cart {\n  pay() {}\n}\n',
    'handover/03-ARCHITECTURE.md': '# Architecture',
  });
  expect(listFiles(root).map(({ path, lines, isTest }) => [path, lines, isTest])).toEqual([
    ['a.js', 1, false],
    ['a.test.js', 1, true],
    ['core.js', 3, false],
  ]);
  expect(await symbolsHolding(root, 'pay')).toMatchObject([{ path: 'core.js', qualifiedName: 'Cart.pay', line: 2 }]);
  const ranks = await centrality(await importGraph(root));
  expect(ranks.get('core.js')).toBeGreaterThan(ranks.get('a.js')!);
  expect(ranks.get('a.js')).toBe(ranks.get('a.test.js'));
});
