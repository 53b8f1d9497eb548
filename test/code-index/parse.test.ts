import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findReferences, parseSource, syntaxErrors } from '@/code-index/parse/parse';

// Each has a documented, decorated `pay` between the marks « and ».
const SAMPLES: Record<string, [text: string, symbols: string, imports: string]> = {
  'a.ts': [
    `import { x } from './x';\nexport class Cart {\n  /** Pays. */\n  «@logged\n  pay(): void { const local = 1; }»\n  private hide() {}\n}\nexport const make = () => 1;\ntype Id = string;`,
    '+class Cart, +method Cart.pay, method Cart.hide, +function make, type Id',
    './x',
  ],
  'a.tsx': [`export * from 'x';\n// Pays.\n«export const pay = () => <p>é😀</p>;»`, '+function pay', 'x'],
  'a.js': [
    `const x = require('x');\nfunction Cart() {}\n/** Pays. */\n«Cart.prototype.pay = function () {};»\nmodule.exports = Cart;`,
    '+function Cart, +method Cart.pay',
    'x',
  ],
  'a.py': [
    `from . import x\nimport os.path as p\nRATE = 1\nclass Cart:\n    «@logged\n    def pay(self):\n        """Pays."""»\n    def _hide(self): pass\n`,
    '+variable RATE, +class Cart, +method Cart.pay, method Cart._hide',
    '., os.path',
  ],
  'a.go': [
    `package a\nimport "fmt"\ntype Cart struct{}\n// Pays.\n«func (c *Cart) pay() {}»\nconst (\n A = 1\n)\n`,
    '+struct Cart, method Cart.pay, +constant A',
    'fmt',
  ],
  'a.rs': [
    `use a::{b, c};\nmod d;\npub struct Cart;\nimpl Cart {\n  /// Pays.\n  «#[inline]\n  pub fn pay(&self) {}»\n}`,
    '+struct Cart, +impl Cart, +method Cart.pay',
    'a::{b, c}, self::d',
  ],
  'A.java': [
    `package a;\nimport b.C;\npublic class Cart {\n  int total;\n  /** Pays. */\n  «@Override\n  public void pay() {}»\n}`,
    '+class Cart, property Cart.total, +method Cart.pay',
    'b.C',
  ],
  'A.cs': [
    `using B.C;\nnamespace A;\npublic class Cart {\n  /// <summary>Pays.</summary>\n  «[Obsolete]\n  public void pay() {}»\n}`,
    '+class Cart, +method Cart.pay',
    'B.C',
  ],
  'a.c': [
    `#include "x.h"\ntypedef int id;\n/* Pays. */\n«static char *pay(int new) { return 0; }»\n`,
    '+type id, function pay',
    'x.h',
  ],
  'a.cpp': [
    `#include <x>\nclass Cart { void add(); };\n// Pays.\n«template <class T>\nT &Cart::pay() {}»\n`,
    '+class Cart, +method Cart.add, +method Cart.pay',
    'x',
  ],
  'a.rb': [
    `require_relative 'x'\nclass Cart\n  # Pays.\n  «def pay\n  end»\n  private\n  def hide; end\nend\n`,
    '+class Cart, +method Cart.pay, method Cart.hide',
    './x',
  ],
  'a.php': [
    `<?php\nnamespace A;\nuse B\\C;\nrequire __DIR__ . '/x.php';\nclass Cart {\n  /** Pays. */\n  «#[Pure]\n  public function pay() {}»\n}`,
    '+class Cart, +method Cart.pay',
    'B\\C, .//x.php',
  ],
  'a.kt': [
    `package a\nimport b.C\n@Retention(RUNTIME)\nannotation class Tag\n@Suite("x")\nopen class Cart\n  internal constructor(val total: Int) {\n  /** Pays. */\n  «@Logged(of = ")")\n  fun pay() {\n    val local = 1\n  }»\n  private fun \`hide it\`() = 1\n}\n`,
    '+class Tag, +class Cart, +property Cart.total, +method Cart.pay, method Cart.hide it',
    'b.C',
  ],
  'a.swift': [
    `#if canImport(X)\nimport X\n#endif\nlet raw = #"a"("#\nstruct Cart {\n  private var total = 0\n  init() {}\n}\nextension Cart {\n  /// Pays.\n  «@objc\n  func pay() { #expect(true) }»\n}\nprotocol Till { func open() }\n`,
    '+constant raw, +struct Cart, property Cart.total, +method Cart.init, +impl Cart, +method Cart.pay, +interface Till, +method Till.open',
    'X',
  ],
  'a.scala': [
    `package a\nobject Cart {\n  /** Pays. */\n  «@inline\n  def pay(): Unit = { val local = 1 }»\n  private def ::(n: Int) = n\n}\ntrait Till\n`,
    '+module Cart, +method Cart.pay, method Cart.::, +trait Till',
    '',
  ],
  'a.lua': [
    `local x = require("a.x")\nlocal Cart = {}\n-- Pays.\n«function Cart:pay()\n  local n = 1\nend»\nlocal hide = function() end\n`,
    'variable Cart, +method Cart.pay, function hide',
    'a.x',
  ],
  'a.sh': [
    `#!/bin/sh\n. ./x.sh\nRATE=1\n# Pays.\n«pay() {\n  echo "\${a:+\${a};}"\n}»\nfunction _hide { :; }\n`,
    '+variable RATE, +function pay, function _hide',
    './x.sh',
  ],
  'a.vue': [
    `<template><p>it's é😀 {{ a < b }}</p></template>\n<!--\n<script>(</script> -->\n<script setup lang="ts" generic="T extends A<B>">\nimport X from './X.vue'\n// Pays.\n«function pay(n: number) {}»\n</script>\n<style>p { a: b }</style>`,
    'function pay',
    './X.vue',
  ],
  'a.svelte': [
    `<script module>export const rate = 1</script>\n<script>\n  import X from '$lib/X.svelte';\n  // Pays.\n  «const pay = () => {};»\n</script>\n<script type="application/ld+json">{"a": 1, "b": 2}</script>\n{#if a}<X />{/if}`,
    '+constant rate, function pay',
    '$lib/X.svelte',
  ],
  'a.astro': [
    `---\nimport X from './X.astro';\n// Pays.\n«function pay() {}»\n---\n<X>it's</X>`,
    'function pay',
    './X.astro',
  ],
};

test.for([
  ['a.jsx', 'const a = <p>Salt & pepper</p>;'],
  ['a.tsx', 'const a = <a href="/list?page=2&size=9">{b && c}</a>;'],
  ['a.ts', "const a = f<typeof import('./db')>();"],
  ['a.ts', "export type * from './db';"],
  ['a.ts', 'interface A<in out T> {}'],
  ['a.c', 'API int WINAPI run(void);'],
  ['a.cpp', 'LIB_NAMESPACE_BEGIN\nclass A { int n GUARDED_BY(mu); };'],
  ['a.cs', 'class A { void F() { list = []; } }'],
])('%s can follow %s', async ([path, line]) => {
  const next = /\.[jt]sx?$/.test(path) ? 'function next() {}' : path === 'a.c' ? 'struct next {};' : 'class next {};';
  const { errors, symbols } = (await parseSource(path, `${line}\n${next}\n`))!;
  expect([errors, symbols.at(-1)]).toMatchObject([[], { qualifiedName: 'next' }]);
});

test.for([
  ['class CORE_API Pump : public Machine { void start(); };', 'class Pump, method Pump.start'],
  ['class CORE_API Pump final { void start(); };', 'class Pump, method Pump.start'],
  ['struct __declspec(dllexport) LIB_API Pump { void start(); };', 'struct Pump, method Pump.start'],
  ['enum class CORE_API Mode : int { On };', 'enum Mode'],
  ['class IO final : public Machine {};', 'class IO'],
  ['struct POINT origin{};', ''],
])('%s has its own name', async ([text, names]) => {
  const { symbols } = (await parseSource('a.h', text))!;
  expect(symbols.map(({ kind, qualifiedName }) => `${kind} ${qualifiedName}`).join(', ')).toBe(names);
});

test('references in a component are those of its script and its markup', async () => {
  const text = '<script>\n// pay\npay();\n</script>\n<p @click="pay">payment</p>';
  expect(await findReferences('a.vue', text, 'pay')).toMatchObject([
    { line: 3, column: 1 },
    { line: 5, column: 12 },
  ]);
});

test.for(Object.keys(SAMPLES))('%s gives its symbols and imports, however it was saved', async (path) => {
  const [sample, symbols, imports] = SAMPLES[path];
  for (const marked of [sample, `\uFEFF${sample.replaceAll('\n', '\r\n')}`]) {
    const text = marked.replace(/[«»]/g, '');
    const parsed = (await parseSource(path, text))!;
    expect(parsed.errors).toEqual([]);
    expect(parsed.symbols.map((s) => `${s.exported ? '+' : ''}${s.kind} ${s.qualifiedName}`).join(', ')).toBe(symbols);
    expect(parsed.imports.map(({ specifier }) => specifier).join(', ')).toBe(imports);
    const pay = parsed.symbols.find(({ name }) => name === 'pay')!;
    expect([text.slice(pay.start, pay.end), pay.doc]).toEqual([/«(.*)»/s.exec(marked)![1], 'Pays.']);
  }
});

test('a file comment is found past the licence', async () => {
  const parsed = await parseSource('a.go', '// Copyright 2020\n\n// Package a bills.\npackage a\n');
  expect(parsed).toMatchObject({ doc: 'Package a bills.', package: 'a' });
  expect((await parseSource('a.py', '#!/bin/python\n"""Bills."""\nimport os'))!.doc).toBe('Bills.');
});

test('JSDoc may stand a line apart, and a comment amid code is not the file comment', async () => {
  const parsed = await parseSource('a.js', 'start();\n// Then.\nstop();\n\n/** Pays. */\n\nfunction pay() {}');
  expect(parsed).toMatchObject({ doc: '', symbols: [{ doc: 'Pays.' }] });
});

test('syntax errors have a place, and other languages have no verdict', async () => {
  expect(await syntaxErrors('a.ts', 'let a = 1;\nf(a;\n')).toEqual([{ line: 2, column: 4, message: 'Missing )' }]);
  expect(await syntaxErrors('a.zig', '(')).toBeUndefined();
});

test('a query that would take many minutes is given up', async () => {
  const realNow = Date.now;
  const start = realNow();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => start + 5 * (realNow() - start));
  onTestFinished(() => clock.mockRestore());
  expect(await parseSource('a.js', '(\n'.repeat(200_000))).toBeUndefined();
  expect((await parseSource('a.js', 'function pay() {}'))!.symbols).toHaveLength(1);
});

test('a file on which a grammar aborts costs no other file its parse', async () => {
  expect(await parseSource('a.rb', `a = <<'${'x'.repeat(300)}'\nfoo\n`)).toBeUndefined();
  expect((await parseSource('a.rb', 'def pay; end'))!.symbols).toHaveLength(1);
});

test('references leave out comments, strings and longer names', async () => {
  const references = await findReferences('a.js', '// pay\npay("pay", payment);\na.pay', 'pay');
  expect(references).toMatchObject([
    { line: 2, column: 1 },
    { line: 3, column: 3 },
  ]);
});

test.for(Object.entries(SAMPLES))(
  'a check of %s does not depend on the text checked before',
  async ([path, [marked]]) => {
    const sound = marked.replace(/[«»]/g, '');
    const slip = fc.tuple(
      fc.nat(sound.length),
      fc.nat(3),
      fc.constantFrom('', 'x', ' ', '\n', '\r\n', '(', '}', '"', '😀'),
    );
    const property = fc.asyncProperty(slip, async ([at, removed, added]) => {
      const edited = sound.slice(0, at) + added + sound.slice(at + removed);
      await syntaxErrors(path, sound);
      const problems = await syntaxErrors(path, edited);
      await syntaxErrors(path, '');
      expect(problems).toEqual((await parseSource(path, edited))?.errors);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  },
);
