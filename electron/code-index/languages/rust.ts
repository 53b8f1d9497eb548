import { posix } from 'node:path';
import type { Ecosystem } from '../language-kit/ecosystem';
import { type CliCommand, commandsBy, variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import { byPath, foldersAbove, type Links, type PathResolver } from '../language-kit/links';
import { entriesAt, listAt, textAt, valueAt } from '../language-kit/loose-data';
import { declared, type ManifestDetails } from '../language-kit/manifest';
import { routesBy } from '../language-kit/routes';
import { CHARACTER, lexer, SLASHES, type SourceText } from '../language-kit/source-text';
import type { TextFile } from '../language-kit/text-file';

const { basename, dirname, join } = posix;

/** `impl Trait for &'a mut Type<T>` belongs to `Type`. */
const BORROWED = /^&(?:'\w+ )?(?:mut )?([\w:]+).*/s;

const DERIVED_SUBCOMMANDS = /#\[derive\([^)]{0,200}\bSubcommand\b[^{]{0,300}\{([^]{0,20000}?)\n\}/g;

/** With clap's derive, each variant of the enum is a subcommand, and its doc comment is the help. */
function derivedCommands(source: SourceText): CliCommand[] {
  return source.find(DERIVED_SUBCOMMANDS).flatMap(({ 0: whole, line }) => {
    const commands: CliCommand[] = [];
    let description: string | undefined;
    for (const [index, text] of whole.split('\n').entries()) {
      description ??= /^ {4}\/\/\/ (.+)/.exec(text)?.[1];
      const variant = /^ {4}([A-Z]\w*)/.exec(text)?.[1];
      if (!variant) continue;
      commands.push({ line: line + index, name: variant.replace(/\B[A-Z]/g, '-$&').toLowerCase(), description });
      description = undefined;
    }
    return commands;
  });
}

/** `a::{b, c::d}` gives `a::b` and `a::c::d`. */
function pathsInUseTree(tree: string): string[][] {
  const paths: string[][] = [];
  const prefixes: string[][] = [[]];
  for (const [, written = '', mark] of tree.replace(/\/\/.*|\s+as\s+\w+/g, '').matchAll(/([^{},]*)([{},]|$)/g)) {
    const steps = written.match(/\w+/g) ?? [];
    const path = [...(prefixes.at(-1) ?? []), ...steps];
    if (mark === '{') prefixes.push(path);
    else if (steps.length > 0) paths.push(path);
    if (mark === '}') prefixes.pop();
  }
  return paths;
}

const ENDINGS = ['.rs', '/mod.rs', '/lib.rs', '/main.rs'];

const resolveUse: PathResolver = (project, from, { specifier }) => {
  const own = /^(mod|lib|main)\.rs$/.test(basename(from)) ? dirname(from) : from.slice(0, -'.rs'.length);
  return pathsInUseTree(specifier).map(([first = '', ...rest]) => {
    const crate = project.named('Cargo.toml').find((manifest) => manifest.package === first);
    let module: string | undefined;
    if (first === 'crate') module = foldersAbove(from).find((folder) => project.find(folder, ['/lib.rs', '/main.rs']));
    else if (first === 'self') module = own;
    else if (first === 'super') module = dirname(own);
    else module = crate ? join(dirname(crate.path), 'src') : join(own, first);
    let target = module && project.find(module, ENDINGS);
    for (const step of rest) {
      if (!module || !target) break;
      module = step === 'super' ? dirname(module) : join(module, step);
      target = project.find(module, ENDINGS) ?? target;
    }
    return target;
  });
};

function crateLinks({ text }: { text: string }): Links {
  return { package: /^\[package\][^[]*?^name\s*=\s*"(.+?)"/m.exec(text)?.[1]?.replaceAll('-', '_') };
}

function readCargoToml(file: TextFile): ManifestDetails {
  const toml = file.toml();
  const field = (key: string) => textAt(toml, 'package', key) ?? textAt(toml, 'workspace', 'package', key);
  const owners = [toml, valueAt(toml, 'workspace'), ...entriesAt(toml, 'target').map(([, target]) => target)];
  const dependencies = ['dependencies', 'dev-dependencies', 'build-dependencies'].flatMap((key) => {
    const start = file.find(new RegExp(`^\\[(.*\\.)?${key}[\\].]`)).line;
    return owners
      .flatMap((owner) => entriesAt(owner, key))
      .map(([name, value]) => ({
        name,
        version: textAt(value) ?? textAt(value, 'version') ?? '',
        development: key !== 'dependencies',
        ...file.find(new RegExp(`(^|dependencies\\.)${name.replace(/\W/g, '.')}\\s*[=.\\]]`), start),
      }));
  });
  return {
    name: field('name'),
    version: field('version'),
    description: field('description'),
    license: field('license'),
    runtimes: declared(file, 'Rust', field('rust-version'), /^rust-version\s*=/),
    dependencies,
    programs: listAt(toml, 'bin').map((bin) => {
      const name = textAt(bin, 'name') ?? '';
      return { name, value: textAt(bin, 'path') ?? '', ...file.find(`"${name}"`, file.find('[[bin]]').line) };
    }),
  };
}

const cargo: Ecosystem = {
  name: 'Cargo',
  manifests: [[/(^|\/)Cargo\.toml$/, readCargoToml]],
  lockFiles: { 'Cargo.lock': 'cargo' },
  commands: () => ({ build: 'cargo build', test: 'cargo test --workspace' }),
  libraryFiles: (_stem, { programs, folder }) => (programs.length > 0 || folder !== '.' ? [] : ['src/lib.rs']),
  importers: /\.rs$/,
};

export const rust: Language = {
  id: 'rust',
  name: 'Rust',
  extensions: ['rs'],
  server: {
    languages: 'Rust',
    install: 'Run `rustup component add rust-analyzer rust-src`',
    projectFiles: ['Cargo.toml'],
    servers: [
      {
        name: 'rust-analyzer',
        programs: ['rust-analyzer'],
        env: { CARGO_TARGET_DIR: '{cache}', CARGO_NET_OFFLINE: 'true', RUSTUP_AUTO_INSTALL: '0' },
        options: {
          checkOnSave: false,
          cachePriming: { enable: false },
          cargo: { features: 'all', extraArgs: ['--locked'] },
        },
        loaded: {
          method: 'experimental/serverStatus',
          field: 'quiescent',
          is: true,
          isNot: false,
          trouble: { field: 'health', is: ['warning', 'error'] },
        },
      },
    ],
  },
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm',
    query: `
[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(associated_type name: (_) @name) @type
(type_item name: (_) @name) @type
(impl_item type: (generic_type type: (_) @name)) @impl
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(macro_definition name: (_) @name) @macro
(use_declaration argument: (_) @import)
(use_declaration argument: (scoped_identifier name: (_) @imported) @import)
(use_declaration argument: (scoped_use_list list: (use_list [(identifier) @imported (scoped_identifier name: (_) @imported)])) @import)
(extern_crate_declaration name: (_) @import)
((mod_item name: (_) @import !body) (#set! prefix "self::"))
`,
    isExported: (_name, header, parent) => /\bpub\s|macro_export|\bimpl\b/.test(header) || parent?.kind === 'trait',
    plainName: (written) => written.replace(BORROWED, '$1'),
  },
  lexer: lexer(SLASHES, String.raw`\br(#*)"[^]*?(?:"\2|$)`, String.raw`"(?:[^"\\]|\\[^])*"?`, CHARACTER),
  facts: {
    routes: [
      routesBy([
        /#\[(?<method>get|post|put|patch|delete)\("(?<path>\/[^"\n]*)"/g,
        /\.route\(\s*"(?<path>\/[^"\n]*)",\s*(?:\w+::)*(?<method>\w+)\(/g,
      ]),
    ],
    commands: [
      commandsBy([
        /\bSubCommand::with_name\("(?<name>[\w-]+)"/g,
        /\.subcommand\(\s*(?:clap::)?Command::new\("(?<name>[\w-]+)"\)(?:\s*\.about\("(?<description>[^"\n]+))?/g,
      ]),
      derivedCommands,
    ],
    variables: [variablesBy([/\benv::var(?:_os)?\(\s*"(\w+)"/g])],
    testCases: [/#\[(?:\w+::)?(?:rs)?test[\](]/g],
    disabledTests: [/#\[ignore\b/g],
    programStarts: [/^(?:pub )?(?:async )?fn main\(\)/gm],
    testsFrom: [/^#\[cfg\(test\)\]\s*mod \w+ \{/gm],
  },
  imports: { configFiles: [[/^Cargo\.toml$/, crateLinks]], resolver: byPath(resolveUse) },
  paths: {
    folderEntry: /(^|\/)(mod|lib)\.rs$/,
    folderFront: /^(mod|lib|src\/lib)\.rs$/,
    tooling: /(^|\/)build\.rs$/,
  },
  habits: { testsBesideCode: true },
  ecosystems: [cargo],
  tools: {
    styleConfigs: [
      ['rustfmt', /(^|\/)\.?rustfmt\.toml$/],
      ['Clippy', /(^|\/)\.?clippy\.toml$/],
    ],
    testLibraries: /^(proptest|quickcheck|insta)$/,
    testCommand: /nextest/,
    publishCommand: /cargo (run )?(\w+:)?publish/,
  },
};
