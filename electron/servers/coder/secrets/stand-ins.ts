// While a file is edited, each secret is a numbered stand-in as long as the mask. Searches and error messages see the
// mask, so they cannot depend on a value, and the values go back when the file is saved.

import { DeckhandError } from '@shared/errors';
import { MASK, type Span } from '@shared/secret-spans';
import { escapeRegex } from '@/platform/text/strings';
import { splice } from '../text/lines';

/** Half a character, which no real text holds. */
const LEAD = '\udb7f';
const DIGITS = MASK.length - LEAD.length;
const STAND_IN = new RegExp(`${LEAD}(\\d{${DIGITS}})`, 'g');
const ANY_MASK = new RegExp(`${LEAD}\\d{${DIGITS}}|${escapeRegex(MASK)}`, 'g');

export function withStandIns(text: string, secrets: Span[]): string {
  const standIn = (index: number): string => LEAD + String(index).padStart(DIGITS, '0');
  return splice(
    text,
    secrets.map(([start, end], index) => ({ start, end, text: standIn(index) })),
  );
}

export const withMasks = (text: string): string => text.replace(STAND_IN, MASK);

/** The text with its secrets back in, and where they now are. */
export function withValues(text: string, values: string[]): { text: string; secrets: Span[] } {
  const secrets: Span[] = [];
  let growth = 0;
  const restored = text.replace(STAND_IN, (standIn, index: string, offset: number) => {
    const value = values[Number(index)] ?? standIn;
    secrets.push([offset + growth, offset + growth + value.length]);
    growth += value.length - standIn.length;
    return value;
  });
  return { text: restored, secrets };
}

/** Whether a span starts or ends in the middle of a stand-in, where the file has other text than the mask. */
export const cutsStandIn = (text: string, span: Span): boolean =>
  span.some((offset) => text.slice(Math.max(0, offset - DIGITS), offset).search(/\udb7f(?![\udc00-\udfff])/) >= 0);

const squeezed = (text: string): string => withMasks(text).replace(/\s+/g, '');

/** Where the masks of `text` are, by what stands before each on its line. `lead` precedes the text's first line. */
function masksByLabel(text: string, lead: string): Map<string, number[]> {
  const places = new Map<string, number[]>();
  let done = 0;
  for (const { index } of text.matchAll(ANY_MASK)) {
    const before = (done === 0 ? lead : '') + text.slice(done, index);
    const label = squeezed(before.slice(before.lastIndexOf('\n') + 1));
    const known = places.get(label) ?? [];
    places.set(label, known);
    known.push(index);
    done = index + MASK.length;
  }
  return places;
}

/**
 * The text that replaces `span`, with each of its masks turned into the stand-in that it repeats.
 * Refuses unless that is certain, because two values that changed places would go unseen.
 */
export function keepingSecrets(path: string, text: string, [start, end]: Span, inserted: string): string {
  const old = text.slice(start, end);
  if (!inserted.includes(MASK) || old.search(STAND_IN) < 0) return inserted;
  const lead =
    withMasks(text.slice(Math.max(0, start - 200), start))
      .split(MASK)
      .at(-1) ?? '';
  const [before, after] = [masksByLabel(old, lead), masksByLabel(inserted, lead)];
  const isOnlyOne = [before, after].every((masks) => [...masks.values()].flat().length === 1);
  const between = (source: string, places: number[]): string => squeezed(source.slice(places[0], places.at(-1)));
  const kept = [...after].flatMap(([label, places]) => {
    const origins = (isOnlyOne ? [...before.values()][0] : before.get(label)) ?? [];
    if (origins.length !== places.length || between(old, origins) !== between(inserted, places)) throw unclear(path);
    return places.map((place, index) => {
      const origin = origins[index] ?? 0;
      return { start: place, end: place + MASK.length, text: old.slice(origin, origin + MASK.length) };
    });
  });
  return splice(
    inserted,
    kept.sort((a, b) => a.start - b.start),
  );
}

function unclear(path: string): DeckhandError {
  return new DeckhandError(
    'masked_text',
    `${MASK} stands for a secret of ${path}, and it is not certain which one the new text means.`,
    'Make smaller edits that hold one mask each, or none. A masked value can be kept or replaced, but not copied.',
  );
}
