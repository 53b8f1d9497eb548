import { defaultTreeAdapter, type DefaultTreeAdapterTypes, parse } from 'parse5';
import { oneLine } from '@/platform/text/strings';

export type HtmlNode = DefaultTreeAdapterTypes.ChildNode;
export type Element = DefaultTreeAdapterTypes.Element;
export type Test = (element: Element) => boolean;

/** Parsing slows with the square of the depth. Browsers stop nesting at 512. */
const MAX_DEPTH = 1000;
/** Each costs about half a kilobyte. */
const MAX_ELEMENTS = 400_000;

export const isElement = (node: HtmlNode): node is Element => 'tagName' in node;

/** The `html` element, as a browser would build it. */
export function parseTree(html: string): Element {
  let [depth, elements] = [0, 0];
  function counted<Input extends unknown[], Created>(create: (...input: Input) => Created) {
    return (...input: Input): Created => {
      if ((elements += 1) > MAX_ELEMENTS) throw new Error(`it has over ${MAX_ELEMENTS} elements.`);
      return create(...input);
    };
  }
  const treeAdapter = {
    ...defaultTreeAdapter,
    createElement: counted(defaultTreeAdapter.createElement),
    createCommentNode: counted(defaultTreeAdapter.createCommentNode),
    onItemPop: () => void (depth -= 1),
    onItemPush() {
      if ((depth += 1) > MAX_DEPTH) throw new Error(`its elements are nested over ${MAX_DEPTH} deep.`);
    },
  };
  // Scripts are not run, so what a page offers in `noscript` counts.
  return parse(html, { treeAdapter, scriptingEnabled: false }).childNodes.find(isElement) as Element;
}

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.attrs.find((candidate) => candidate.name === name)?.value;

/** A test for any of some tags, `.classes`, `#ids` and `@roles`, separated by spaces. */
export function matching(names: string): Test {
  const wanted = new Set(names.trim().split(/\s+/));
  const hasWanted = ({ name, value }: Element['attrs'][number]): boolean => {
    if (name === 'class') return value.split(/\s+/).some((word) => wanted.has(`.${word}`));
    return (name === 'id' && wanted.has(`#${value}`)) || (name === 'role' && wanted.has(`@${value}`));
  };
  const looksAtAttributes = /[.#@]/.test(names);
  return ({ tagName, attrs }) => wanted.has(tagName) || (looksAtAttributes && attrs.some(hasWanted));
}

/** The matches under `root` that lie in no other match. */
export function findAll(root: Element, test: Test, found: Element[] = []): Element[] {
  for (const child of root.childNodes) {
    if (!isElement(child)) continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

export function find(root: Element | undefined, test: Test): Element | undefined {
  for (const child of root?.childNodes ?? []) {
    const found = isElement(child) && (test(child) ? child : find(child, test));
    if (found) return found;
  }
  return undefined;
}

/** Removes the elements that pass `test`. Those that pass `spare` are not looked into. */
export function prune(root: Element, test: Test, spare?: Test): void {
  root.childNodes = root.childNodes.filter((child) => !isElement(child) || !test(child));
  for (const child of root.childNodes) if (isElement(child) && !spare?.(child)) prune(child, test, spare);
}

export function rawText(node: HtmlNode | undefined): string {
  if (node && isElement(node)) return node.childNodes.reduce((text, child) => text + rawText(child), '');
  return node && 'value' in node ? node.value : '';
}

export const lineOf = (node: HtmlNode | undefined): string => oneLine(rawText(node));
