import { reworded, stemOf, wordsOf } from './request-words';
import type { Tool } from './tool';
import { inputSchemaOf } from './tool-schema';

const FILLERS = new Set(
  `a all an and any are as at be by can could did do does for from have how i if in into is it its me my need of on or
   our please should so some that the their them there these this to tool us want was we what when where which who
   will with would you your about after again also been but every has just let now one only out over than then
   they those through up were whether anything go like give`.split(/\s+/),
);
/** These go with any object, so the object decides: `create a branch` is about git. */
const VAGUE_STEMS = new Set(
  'add appli edit list load set check code creat file get look make manag new open project put run see show view'.split(
    ' ',
  ),
);
const VAGUE_SHARE = 0.4;
/** A request mostly opens with its verb. */
const OPENING_FACTOR = 1.4;
const SCATTERED_SHARE = 0.4;
/** Words that may stand between two of a phrase. */
const MAX_GAP = 3;
const WEIGHTS = { name: 3, keyword: 2.5, choice: 2, description: 0.7, phrase: 6, phraseWord: 0.7 };
/** A result far behind the best only costs the reader tokens. */
const MIN_SHARE_OF_BEST = 0.35;

const stemsOf = (text: string): string[] => wordsOf(text).map(stemOf);

const learnt = new WeakMap<Tool, { vocabulary: Map<string, number>; phrases: string[][] }>();

/** How strongly each stem speaks for the tool. The words of a phrase count little alone. */
function vocabularyOf(tool: Tool): Map<string, number> {
  const { name, description, keywords = [] } = tool;
  const choices = Object.values(inputSchemaOf(tool).properties ?? {}).flatMap(
    (field) => (field.enum ?? []) as string[],
  );
  const fields: [text: string, weight: number][] = [
    [keywords.join(' '), WEIGHTS.phraseWord],
    [description, WEIGHTS.description],
    [choices.join(' '), WEIGHTS.description],
    [choices.filter((choice) => !choice.includes('_')).join(' '), WEIGHTS.choice],
    [keywords.filter((keyword) => !keyword.includes(' ')).join(' '), WEIGHTS.keyword],
    [name, WEIGHTS.name],
  ];
  return new Map(fields.flatMap(([text, weight]) => stemsOf(text).map((stem) => [stem, weight] as const)));
}

const phrasesOf = ({ keywords = [] }: Tool): string[][] => keywords.filter((text) => text.includes(' ')).map(stemsOf);

/** A phrase counts whole if the request has its words close and in order, and less if it only has them. */
function shareOf(stems: string[], spoken: string[]): number {
  if (!stems.every((stem) => spoken.includes(stem))) return 0;
  const isClose = new RegExp(` ${stems.join(`(?: \\S+){0,${MAX_GAP}} `)} `).test(` ${spoken.join(' ')} `);
  return isClose ? 1 : SCATTERED_SHARE;
}

/** The tools that fit `query`, best first. A word that few tools know counts most. */
export function rankTools(tools: Tool[], request: string): Tool[] {
  // A name in camel case is that of a symbol.
  const query = reworded(request.replace(/\b[a-z]+[A-Z]\w*(?![\w.])/g, 'identifier'));
  const spoken = stemsOf(query);
  const stems = new Set(wordsOf(query).flatMap((word) => (FILLERS.has(word) ? [] : stemOf(word))));
  const known = tools.map((tool) => {
    const words = learnt.get(tool) ?? { vocabulary: vocabularyOf(tool), phrases: phrasesOf(tool) };
    learnt.set(tool, words);
    return { tool, ...words };
  });
  const rarity = (stem: string): number =>
    (VAGUE_STEMS.has(stem) ? VAGUE_SHARE : 1) *
    Math.log(1 + tools.length / Math.max(1, known.filter(({ vocabulary }) => vocabulary.has(stem)).length));

  const scored = known.map(({ tool, vocabulary, phrases }) => {
    const words = [...stems].reduce(
      (sum, stem, index) => sum + (vocabulary.get(stem) ?? 0) * rarity(stem) * (index === 0 ? OPENING_FACTOR : 1),
      0,
    );
    const [first = 0, second = 0] = phrases.map((phrase) => shareOf(phrase, spoken)).sort((a, b) => b - a);
    const isNamed = request.toLowerCase().includes(tool.name);
    return { tool, score: words + WEIGHTS.phrase * (first + second / 2) + (isNamed ? 100 : 0) };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return scored
    .filter(({ score }) => score > 0 && score >= best * MIN_SHARE_OF_BEST)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}
