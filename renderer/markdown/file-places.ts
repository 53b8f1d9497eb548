/** A file of the workspace, and the lines that are meant. */
export interface FilePlace {
  path: string;
  line?: number | undefined;
  endLine?: number | undefined;
}

export interface FileLinks {
  open(place: FilePlace): void;
  /** Where relative links start, from the workspace's root. */
  folder?: string;
  /** What `[1]` and the like stand for. */
  numbered?: Map<number, FilePlace>;
}

const numberOf = (digits: string | undefined): number | undefined => Number(digits) || undefined;

export function describePlace({ path, line, endLine }: FilePlace): string {
  return `${path}${line ? `:${line}` : ''}${endLine && endLine !== line ? `-${endLine}` : ''}`;
}

/** Reads `src/cart.ts:12` or `src/cart.ts:12-30`. The extension tells it from `localhost:3000` and `127.0.0.1:80`. */
export function citedPlace(code: string): FilePlace | undefined {
  const [, path, line, endLine] = /^([^\s:]+):(\d{1,7})(?:-(\d{1,7}))?$/.exec(code) ?? [];
  if (!path || !/\/|\.[a-z]\w*$|file$/i.test(path)) return undefined;
  return { path, line: numberOf(line), endLine: numberOf(endLine) };
}

/** Reads a relative link such as `../src/cart.ts#L12-L30`. The core confines the path when it is opened. */
export function linkedPlace(href: string, folder = ''): FilePlace | undefined {
  if (/^(?:[a-z][a-z\d+.-]*:|\/\/|#|$)/i.test(href)) return undefined;
  try {
    const base = `file:///${folder.split('/').map(encodeURIComponent).join('/')}/`;
    const { pathname, hash } = new URL(href, base);
    const [, line, endLine] = /^#L(\d{1,7})(?:-L?(\d{1,7}))?$/.exec(hash) ?? [];
    return { path: decodeURIComponent(pathname).replace(/^\/+/, ''), line: numberOf(line), endLine: numberOf(endLine) };
  } catch {
    return undefined;
  }
}
