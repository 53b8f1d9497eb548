import { escapeRegex } from './strings';

const NAME_PART = String.raw`[\p{L}\p{N}\p{M}_$]`;

/** Matches each place where `name` is not part of a longer name. */
export const wholeWord = (name: string): RegExp =>
  new RegExp(`(?<!${NAME_PART})${escapeRegex(name)}(?!${NAME_PART})`, 'gu');

/** The arguments with which ripgrep lists at least the files that `wholeWord` matches for one of `names`. */
export const filesWithWords = (names: string[]): string[] => [
  '--files-with-matches',
  '--fixed-strings',
  '--word-regexp',
  ...names.map((name) => `--regexp=${name}`),
];

/** The arguments that keep ripgrep to these extensions, in any case. */
export function onlyExtensions(extensions: string[]): string[] {
  const inAnyCase = extensions.map((text) => text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`));
  return [...inAnyCase.map((extension) => `--type-add=source:*.${extension}`), '--type=source'];
}
