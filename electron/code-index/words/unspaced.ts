const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, 'u');

/** Whether `text` holds a script in which spaces do not mark off words. */
export const isUnspaced = (text: string): boolean => UNSPACED_RUN.test(text);

/** Such scripts are matched by characters and their pairs. */
function gramsOf(run: string): string[] {
  return [...run].flatMap((character, index, all) => (index ? [all[index - 1] + character, character] : [character]));
}

/** The grams of each run in such a script, and between them whatever `spacedParts` makes of the rest. */
export function splitUnspaced(text: string, spacedParts: (text: string) => string[]): string[] {
  return text.split(UNSPACED_RUN).flatMap((piece, index) => (index % 2 ? gramsOf(piece) : spacedParts(piece)));
}

/** For an index that splits at spaces. Any part of `text` becomes a phrase of the result. */
export const spreadOut = (text: string): string =>
  splitUnspaced(text.normalize(), (rest) => [rest])
    .join(' ')
    .trim();
