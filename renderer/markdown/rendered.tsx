import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, type ReactNode, useMemo } from 'react';
import { Diagram } from './diagram';
import { citedPlace, describePlace, type FileLinks, type FilePlace, linkedPlace } from './file-places';

const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise `setup.py` and `README.md` would be links to hosts in Paraguay and Moldova.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** The parser does not limit how deep emphasis nests, and a deep enough page crashes the window. */
const MAX_DEPTH = 60;

export interface MarkdownProps {
  /** Untrusted. HTML in it stays text, no image is loaded, and only http(s) links lead anywhere. */
  text: string;
  /** The level that its largest heading gets, so that it fits under the headings around it. */
  headingLevel?: number;
  /** Keeps single line breaks, as the writer of a note means them. */
  keepBreaks?: boolean;
  /** Makes citations into buttons. Without it they are text. */
  files?: FileLinks | undefined;
}

interface Context extends MarkdownProps {
  headingShift: number;
  /** No control may be inside another. */
  inLink?: boolean;
}

const attribute = (token: Token, name: string): string => String(token.attrGet(name) ?? '');

function citation(place: FilePlace, files: FileLinks, label: ReactNode, look = ''): ReactNode {
  return (
    <button type="button" className={`citation ${look}`} title={describePlace(place)} onClick={() => files.open(place)}>
      {label}
    </button>
  );
}

function link(href: string, label: ReactNode, { files, inLink }: Context): ReactNode {
  if (inLink) return label;
  if (/^https?:\/\//i.test(href)) {
    // The desktop app hands each new window to the browser.
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {label}
      </a>
    );
  }
  const place = files && linkedPlace(href, files.folder);
  return place ? citation(place, files, label) : label;
}

function withNumberedCitations(text: string, { files, inLink }: Context): ReactNode {
  if (!files?.numbered || inLink) return text;
  const pieces = text.split(/(\[\d+\])/).map((piece, index) => {
    const place = index % 2 ? files.numbered?.get(Number(piece.slice(1, -1))) : undefined;
    return place ? citation(place, files, piece, 'numbered') : piece;
  });
  return keyed(pieces);
}

function leaf(token: Token, context: Context): ReactNode {
  const { files, inLink, keepBreaks } = context;
  const { type, content } = token;
  if (type === 'inline') return toElements(token.children ?? [], context);
  if (type === 'hr') return <hr />;
  if (type === 'hardbreak' || (type === 'softbreak' && keepBreaks)) return <br />;
  if (type === 'softbreak') return ' ';
  if (type === 'image') return link(attribute(token, 'src'), `[Image: ${content || 'not loaded'}]`, context);
  if (type === 'fence' && token.info.trim() === 'mermaid') return <Diagram source={content} />;
  if (type === 'fence' || type === 'code_block') return <pre>{content}</pre>;
  if (type !== 'code_inline') return withNumberedCitations(content, context);
  const place = files && !inLink && citedPlace(content);
  return place ? citation(place, files, <code>{content}</code>) : <code>{content}</code>;
}

/** `tag` is one of the parser's own few names, never a word from the text. */
function container(token: Token, content: ReactNode, context: Context): ReactNode {
  const { type, tag, hidden } = token;
  if (hidden) return content;
  if (type === 'link_open') return link(attribute(token, 'href'), content, context);
  if (type === 'ordered_list_open') return <ol start={Number(attribute(token, 'start') || 1)}>{content}</ol>;
  if (type === 'heading_open')
    return createElement(`h${Math.min(6, levelOf(token) + context.headingShift)}`, null, content);
  return createElement(tag, { 'data-align': /center|right/.exec(attribute(token, 'style'))?.[0] }, content);
}

const levelOf = ({ tag }: Token): number => Number(tag.slice(1));

/** Builds elements straight from the tokens, so no text is ever parsed as HTML. */
function toElements(tokens: Token[], outer: Context): ReactNode {
  let current = { children: [] as ReactNode[], context: outer };
  const open: { token: Token; parent: typeof current }[] = [];
  let tooDeep = 0;
  for (const token of tokens) {
    if (token.nesting === 0) current.children.push(leaf(token, current.context));
    else if (tooDeep > 0 || open.length + token.nesting > MAX_DEPTH) tooDeep += token.nesting;
    else if (token.nesting === 1) {
      open.push({ token, parent: current });
      current = { children: [], context: token.type === 'link_open' ? { ...outer, inLink: true } : current.context };
    } else {
      const { token: opening, parent } = open.pop() as (typeof open)[number];
      parent.children.push(container(opening, keyed(current.children), parent.context));
      current = parent;
    }
  }
  return keyed(current.children);
}

const keyed = (children: ReactNode[]): ReactNode =>
  children.map((child, index) => (typeof child === 'string' ? child : <Fragment key={index}>{child}</Fragment>));

export default function Rendered(props: MarkdownProps): ReactNode {
  const tokens = useMemo(() => parser.parse(props.text, {}), [props.text]);
  const largest = tokens.reduce(
    (level, token) => (token.type === 'heading_open' ? Math.min(level, levelOf(token)) : level),
    6,
  );
  return toElements(tokens, { ...props, headingShift: (props.headingLevel ?? 3) - largest });
}
