import MarkdownIt from 'markdown-it';
import { DeckhandError } from '@shared/errors';
import { sealed } from '@/platform/text/seal';
import { DOCUMENTS, type DocumentInfo } from '../documents/catalog';
import { type Outcome, type OutputFolder, readOutputFile, writeOutputFile, type WriteOptions } from './output-folder';

const STYLE = `:root{color-scheme:light dark;font:16px/1.6 system-ui,sans-serif}
body{display:flex;flex-wrap:wrap;gap:1rem 3rem;max-width:76rem;margin:2rem auto;padding:0 1rem}
nav{flex:0 0 13rem}nav a{display:block;padding:.15rem 0;text-decoration:none}nav a[aria-current]{font-weight:700}
main{flex:1 1 30rem;min-width:0;overflow-wrap:anywhere}h1{margin-top:0}li{margin:.25rem 0}
code{font:.875em ui-monospace,monospace}pre{overflow:auto;padding:1rem;background:#8882;border-radius:6px}`;

const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;
const pageOf = (file: string): string => file.replace(/\.md$/, '.html');

/** The pages run no script, so each of our flowcharts becomes the list of its arrows. */
function diagramAsList(diagram: string): string {
  const labels = new Map(
    [...diagram.matchAll(/(n\d+)\["(.*)"\]/g)].map(([, id, label = '']) => [
      id,
      label.replace(/#(?=\d+;)/g, '&#').replaceAll('_', '\\_'),
    ]),
  );
  const arrows = [...diagram.matchAll(/(n\d+) --> (n\d+)/g)];
  const targetsOf = (id: string | undefined) =>
    arrows.filter(([, from]) => from === id).map(([, , to]) => labels.get(to));
  const lines = [...labels].flatMap(([id, label]) =>
    targetsOf(id).length > 0 ? `- **${label}** → ${targetsOf(id).join(', ')}` : [],
  );
  return lines.join('\n') || diagram;
}

function renderPage(current: DocumentInfo, text: string, all: DocumentInfo[]): string {
  const source = text
    .replace(/^---\n[^]*?\n---\n|<!-- ai:structured -->[^]*<!-- \/ai:structured -->/g, '')
    .replace(/^```mermaid\n[^]*?\n```$/gm, diagramAsList)
    .replace(/(?<=\]\()\d\d-[A-Z-]+\.md(?=\))/g, pageOf);
  const links = all.map(
    ({ file, title }) =>
      `<a href="${pageOf(file)}"${file === current.file ? ' aria-current="page"' : ''}>${escapeHtml(title)}</a>`,
  );
  return sealed(`<!doctype html>
<!-- content_hash: {seal} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(current.title)}</title>
<style>${STYLE}</style>
<nav>${links.join('\n')}</nav>
<main>${markdown.render(source)}</main>
</html>
`);
}

/** Writes an HTML page beside each document, from its text as it is now. */
export function buildSite(folder: OutputFolder, options: WriteOptions): Outcome[] {
  const present = DOCUMENTS.flatMap((info) => {
    const text = readOutputFile(folder, info.file)?.text;
    return text ? [{ ...info, text }] : [];
  });
  if (present.length === 0) {
    throw new DeckhandError(
      'MCP_DOCS_MISSING',
      `There are no documents in ${folder.relative}/.`,
      'Run `handover generate` first.',
    );
  }
  return present.map((page) =>
    writeOutputFile(folder, pageOf(page.file), renderPage(page, page.text, present), options),
  );
}
