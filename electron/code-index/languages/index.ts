import type { Ecosystem } from '../language-kit/ecosystem';
import type { Language } from '../language-kit/language';
import { astro } from './astro';
import { cFamily } from './c';
import { config } from './config';
import { csharp } from './csharp';
import { dart } from './dart';
import { elixir } from './elixir';
import { go } from './go';
import { groovy } from './groovy';
import { haskell } from './haskell';
import { java } from './java';
import { javascriptFamily } from './javascript';
import { kotlin } from './kotlin';
import { lua } from './lua';
import { objectiveC } from './objective-c';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { scala } from './scala';
import { shell } from './shell';
import { svelte } from './svelte';
import { swift } from './swift';
import { vue } from './vue';
import { zig } from './zig';

/** Where the documents have no better order for manifests and tools, they take this one. */
export const LANGUAGES: Language[] = [
  ...javascriptFamily,
  vue,
  svelte,
  astro,
  php,
  python,
  go,
  rust,
  java,
  ...kotlin,
  scala,
  groovy,
  csharp,
  ruby,
  ...cFamily,
  objectiveC,
  swift,
  dart,
  elixir,
  haskell,
  lua,
  zig,
  ...shell,
  config,
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}

/** The entries of one list in every description. */
export function gather<Entry>(pick: (language: Language) => Entry[] | undefined): Entry[] {
  return LANGUAGES.flatMap((language) => pick(language) ?? []);
}

/** Matches what any description's pattern does, or the `general` one, whose flags it takes. */
export function anyOf(pick: (language: Language) => RegExp | undefined, general?: RegExp): RegExp {
  const sources = [general, ...LANGUAGES.map(pick)].flatMap((pattern) => pattern?.source ?? []);
  return new RegExp(sources.join('|'), general?.flags);
}

export const PARSED_EXTENSIONS = gather(({ grammar, extensions }) => grammar && extensions);

/** The extensions of the languages that can use the symbols of `path`, as Vue those of TypeScript. */
export function kindredExtensions(path: string): string[] {
  const own = languageOf(path);
  const resolver = own?.imports?.resolver;
  return gather((language) =>
    language === own || (resolver && language.imports?.resolver === resolver) ? language.extensions : [],
  );
}

export const ECOSYSTEMS = gather(({ ecosystems }) => ecosystems);

export const ecosystemNamed = (name: string): Ecosystem | undefined => ECOSYSTEMS.find((each) => each.name === name);

const FOLDER_ENTRY = anyOf(({ paths }) => paths?.folderEntry, /(^|\/)index\.\w+$/);

/** Such a file is imported under its folder's name. */
export const standsForFolder = (path: string): boolean => FOLDER_ENTRY.test(path);
