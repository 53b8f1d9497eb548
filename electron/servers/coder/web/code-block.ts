import { fenceFor } from '@/platform/text/strings';
import { attribute, type Element, find, type HtmlNode, isElement, matching, rawText } from './html-tree';

const parentOf = (element: Element | undefined) =>
  element?.parentNode && 'attrs' in element.parentNode ? element.parentNode : undefined;

/** Some highlighters give each line an element and no line break, and some give it both. */
function codeText(pre: Element): string {
  const parts: string[] = [];
  let lineEnded = false;
  function add(node: HtmlNode): void {
    if (isElement(node) && node.tagName !== 'br') {
      if (node.tagName !== 'button') node.childNodes.forEach(add);
      lineEnded ||= node.tagName === 'div' && !parts.at(-1)?.endsWith('\n');
      return;
    }
    const text = isElement(node) ? '\n' : rawText(node);
    parts.push(lineEnded && !text.startsWith('\n') ? `\n${text}` : text);
    lineEnded = false;
  }
  add(pre);
  return parts.join('').trimEnd();
}

export function codeBlock(pre: Element): string {
  const labels = [find(pre, matching('code')), pre, parentOf(pre), parentOf(parentOf(pre))].map(
    (element) => `${attribute(element, 'class')} lang-${attribute(element, 'data-language') ?? ''}`,
  );
  const language = /\b(?:language|lang|highlight-source|highlight)-([\w+#]+)/.exec(labels.join(' '))?.[1] ?? '';
  const code = codeText(pre);
  const fence = fenceFor(code, 3);
  return code && `${fence}${language}\n${code}\n${fence}`;
}
