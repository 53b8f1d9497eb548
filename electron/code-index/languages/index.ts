import type { LanguageDescription, LanguageId } from '../language-kit/symbols';
import { cFamily } from './c';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import { ecmascript } from './javascript/grammar';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';

const LANGUAGES = [...ecmascript, python, go, rust, java, csharp, ...cFamily, ruby, php];
const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export const PARSED_EXTENSIONS = [...BY_EXTENSION.keys()];

export function describeLanguage(path: string): LanguageDescription | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}

export function languageOf(path: string): LanguageId | undefined {
  return describeLanguage(path)?.id;
}
