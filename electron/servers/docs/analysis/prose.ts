import MarkdownIt, { type Token } from 'markdown-it';
import type { Place, TextFile } from '@/code-index/language-kit/text-file';
import { oneLine } from '@/platform/text/strings';

export interface Passage extends Place {
  kind: 'heading' | 'paragraph' | 'item' | 'code' | 'tagline';
  /** Without links, images or emphasis; inline code keeps its backticks. */
  text: string;
  /** The heading it stands under. */
  heading: string;
  language: string;
  /** The paragraph right before it. */
  lead?: string;
}

const markdown = new MarkdownIt({ html: true });

function inlineText({ children }: Token): string {
  const parts = (children ?? []).map(({ type, content }) => {
    if (type === 'code_inline') return `\`${content}\``;
    return type === 'text' ? content : type.endsWith('break') ? ' ' : '';
  });
  return oneLine(parts.join(''));
}

/** Words that stand alone, with no link or image, in the centred header of a README. */
function taglineIn(html: string): string | undefined {
  const inner = /^\s*<(p|h[2-4])\b[^>]*>((?:[^<]|<\/?(?:b|i|em|strong|br)\b[^>]*>)+)<\/\1>/.exec(
    html.slice(0, 1000),
  )?.[2];
  const text = oneLine(markdown.utils.unescapeAll(inner?.replace(/<br[^>]*>/g, ' ').replace(/<[^>]*>/g, '') ?? ''));
  return text.split(' ').length > 2 ? text : undefined;
}

/** The passages of a README or guide. Tables, nested items and HTML other than a tagline are left out. */
export function readProse({ path, text }: Pick<TextFile, 'path' | 'text'>): Passage[] {
  const passages: Passage[] = [];
  let heading = '';
  const tokens = markdown.parse(
    text.replace(/^---\n[^]*?\n---\n/, (frontMatter) => frontMatter.replace(/.+/g, '')),
    {},
  );
  for (const [index, token] of tokens.entries()) {
    const previous = passages.at(-1);
    const lead = previous?.kind === 'paragraph' || previous?.kind === 'item' ? previous.text : undefined;
    const add = (kind: Passage['kind'], content: string) =>
      passages.push({
        path,
        line: (token.map?.[0] ?? 0) + 1,
        kind,
        text: content,
        heading,
        lead,
        language: token.info,
      });
    const opener = tokens[index - 1]?.type;
    const tagline = token.type === 'html_block' && taglineIn(token.content);
    if (tagline) add('tagline', tagline);
    else if (token.type === 'fence' || token.type === 'code_block') add('code', token.content.trimEnd());
    else if (opener === 'heading_open') add('heading', (heading = inlineText(token)));
    else if (opener !== 'paragraph_open') continue;
    else if (tokens[index - 2]?.type !== 'list_item_open') add('paragraph', inlineText(token));
    else if (token.level === 3) add('item', inlineText(token));
  }
  return passages;
}

/** The opening paragraph if it is a description, or else one that says what the project is. */
export function introOf(passages: Passage[]): Passage | undefined {
  const prose = passages.filter(
    ({ kind, text }) => kind === 'paragraph' && text.length >= 12 && !/^(\.\. |[:[])|[|•·]/.test(text),
  );
  const secondSection = passages.filter(({ kind }) => kind === 'heading')[1]?.line ?? Infinity;
  const [opening] = prose;
  const isAside = /^(see |learn |note\b|warning\b|copyright|(dual-)?licensed|for |to |\$ )|:$/i;
  const isSentence = (text: string) => /[.。!！]/.test(text) || /^(An?|The) /.test(text);
  const opensWell = opening && opening.line < secondSection && isSentence(opening.text) && !isAside.test(opening.text);
  const intro = opensWell
    ? opening
    : (prose.find(
        ({ text, heading }) =>
          /^(about|overview|introduction|what is)/i.test(heading) ||
          /^(?!Th|It\b|Here)[A-Z]\S* (([a-z]{2} )?[A-Z]\S* ){0,2}is an? /.test(text),
      ) ?? passages.find(({ kind, line }) => kind === 'tagline' && line < secondSection));
  return intro && { ...intro, text: intro.text.replace(/:$/, '.') };
}

/** Reads only the top, since a changelog can be long. */
export const readIntro = ({ path, lines }: TextFile): Passage | undefined =>
  introOf(readProse({ path, text: lines.slice(0, 60).join('\n') }));
