import { XMLParser } from 'fast-xml-parser';
import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import { parse as parseToml, TomlError } from 'smol-toml';
import { jsonFault } from '@/platform/text/json-fault';
import { escapeRegex } from '@/platform/text/strings';

const YAML_SCHEMA = CORE_SCHEMA.withTags(mergeTag);
const xmlParser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false });

/** A parser's own message may quote a piece of a secret, too short for masking to recognise, so only the place is told. */
function parsed(
  format: string,
  parse: () => unknown,
  placeOf: (error: unknown) => string | false | undefined,
): unknown {
  try {
    return parse();
  } catch (error) {
    const place = placeOf(error);
    throw new Error(`not valid ${format}${place ? ` (${place})` : ''}`);
  }
}

/** A place in the repository. */
export interface Place {
  path: string;
  line: number;
}

/** A file's text with LF line ends. */
export class TextFile {
  readonly lines: string[];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.lines = text.split('\n');
  }

  /** The first line from `after` on that holds `needle` as a whole word; failing that, `after` itself. */
  find(needle: string | RegExp, after = 1): Place {
    // Compiling a pattern costs more than the search, so only a line that holds the text gets that far.
    const holds = (line: string) =>
      typeof needle === 'string'
        ? line.includes(needle) &&
          (line.endsWith(` ${needle}`) || new RegExp(`(?<![\\w./@-])${escapeRegex(needle)}(?![\\w/-])`).test(line))
        : needle.test(line);
    const index = this.lines.findIndex((line, number) => number + 1 >= after && holds(line));
    return { path: this.path, line: index < 0 ? after : index + 1 };
  }

  /** Each line that matches, with its groups. */
  *matches(pattern: RegExp): Generator<Place & { groups: string[] }> {
    for (const [index, line] of this.lines.entries()) {
      const match = pattern.exec(line);
      if (match) yield { path: this.path, line: index + 1, groups: match.slice(1).map((group) => group ?? '') };
    }
  }

  json(): unknown {
    return parsed(
      'JSON',
      () => JSON.parse(this.text),
      () => jsonFault(this.text),
    );
  }

  toml(): unknown {
    return parsed(
      'TOML',
      () => parseToml(this.text),
      (error) => error instanceof TomlError && `line ${error.line}`,
    );
  }

  xml(): unknown {
    return parsed(
      'XML',
      () => xmlParser.parse(this.text, true),
      (error) => /:(\d+):\w+$/.exec(String(error))?.[1]?.replace(/^/, 'line '),
    );
  }

  /** Drops the tags that GitLab and Compose add. `js-yaml` reads five times as fast as `yaml`, which is for editing. */
  yaml(): unknown {
    const text = this.text.replace(/ !(reference|reset|override)\b/g, '');
    return parsed(
      'YAML',
      () => loadAll(text, { schema: YAML_SCHEMA, json: true }).at(-1),
      (error) => error instanceof YAMLException && error.mark && `line ${error.mark.line + 1}`,
    );
  }

  /** The line of a YAML key at the top level, or directly under the top-level key `parent`. */
  placeOfKey(key: string, parent?: string): Place {
    const start = parent ? this.placeOfKey(parent).line : 1;
    const indent = parent ? (/^ +(?=[^\s#])/m.exec(this.lines.slice(start, start + 100).join('\n'))?.[0] ?? '') : '';
    return this.find(new RegExp(`^${indent}['"]?${escapeRegex(key)}['"]?:`), start);
  }
}
