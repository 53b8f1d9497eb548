import { languageOf } from '@/code-index/languages';
import type { Place } from '@/engine/language-servers/requests';
import type { ToolContext } from '../../host/tool';
import { listFiles } from '../scan/scope';
import type { Listing } from './listing';

const MAX_FILES = 200;
const PROSE = /\.(md|rst|adoc)$/i;

/** Where `name` stands in a tag of Django, Jinja, Go, Handlebars, ERB or the like. No language server sees these. */
export async function templateUses(name: string, listing: Listing, context: ToolContext) {
  if (!/^\w+$/.test(name)) return { places: [], gap: undefined };
  const inTag = String.raw`(\{\{|\{%|<%)[^}]{0,300}\b${name}\b`;
  // In source code, only after a dot: `{{` also opens a literal in Go, C and JSX.
  const inString = String.raw`\{\{[^}:]{0,300}\.${name}\b`;
  const { paths } = await listFiles((await context.workspace()).root, {
    scope: { include_generated: false, include_dot_dirs: false },
    args: ['--files-with-matches', '--no-unicode', `--regexp=${inTag}`],
    signal: context.signal,
  });
  const templates = paths.filter((path) => !PROSE.test(path)).sort();
  const places: Place[] = [];
  for (const path of templates.slice(0, MAX_FILES)) {
    const pattern = new RegExp(languageOf(path)?.grammar ? inString : inTag);
    (await listing.linesOf(path)).forEach((text, index) => {
      if (text.includes(name) && pattern.test(text))
        places.push({ path, line: index + 1, column: text.indexOf(name) + 1 });
    });
  }
  return {
    places,
    gap: templates.length > MAX_FILES ? `Only ${MAX_FILES} of the templates that hold the name were read.` : undefined,
  };
}
