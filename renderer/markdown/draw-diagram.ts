import mermaid, { type MermaidConfig } from 'mermaid';

export interface Drawing {
  src: string;
  width: number;
  height: number;
}

/** An image cannot use the page's fonts. */
const fontFamily = 'system-ui, sans-serif';

const SETTINGS = {
  startOnLoad: false,
  securityLevel: 'strict',
  suppressErrorRendering: true,
  htmlLabels: false,
  theme: 'base',
  themeCSS: '',
  fontFamily,
  altFontFamily: fontFamily,
  // Layout blocks the window, so a diagram that nobody could read anyway is left as text.
  maxEdges: 200,
  maxTextSize: 20_000,
  flowchart: { nodeSpacing: 20, rankSpacing: 40, padding: 8 },
} satisfies MermaidConfig;

let queue: Promise<unknown> = Promise.resolve();
let lastId = 0;

async function draw(source: string, colours: CSSStyleDeclaration): Promise<Drawing> {
  if (source.length > SETTINGS.maxTextSize) throw new Error('The diagram is too large.');
  const themeVariables = {
    fontFamily,
    fontSize: '13px',
    background: colours.backgroundColor,
    edgeLabelBackground: colours.backgroundColor,
    primaryColor: colours.caretColor,
    secondaryColor: colours.caretColor,
    tertiaryColor: colours.backgroundColor,
    primaryTextColor: colours.color,
    secondaryTextColor: colours.color,
    tertiaryTextColor: colours.color,
    primaryBorderColor: colours.outlineColor,
    lineColor: colours.outlineColor,
  };
  // `secure` names what a diagram's own directives may not change.
  const secure = ['secure', 'themeVariables', 'dompurifyConfig', ...Object.keys(SETTINGS)];
  mermaid.initialize({ ...SETTINGS, themeVariables, secure });

  // Mermaid measures text in the page.
  const bench = document.body.appendChild(document.createElement('div'));
  bench.className = 'diagram-bench';
  bench.inert = true;
  try {
    const { svg } = await mermaid.render(`diagram-${++lastId}`, source, bench);
    // Mermaid writes HTML, and an image must be well-formed XML.
    const root = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg') as SVGSVGElement;
    const { width, height } = root.viewBox.baseVal;
    const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(root))}`;
    return { src, width: Math.ceil(width), height: Math.ceil(height) };
  } finally {
    bench.remove();
  }
}

/** One at a time, since Mermaid's settings are global. `colours` is the style of a `.diagram`. */
export function drawDiagram(source: string, colours: CSSStyleDeclaration, signal: AbortSignal): Promise<Drawing> {
  const drawing = queue.then(() => (signal.throwIfAborted(), draw(source, colours)));
  queue = drawing.catch(() => {});
  return drawing;
}
