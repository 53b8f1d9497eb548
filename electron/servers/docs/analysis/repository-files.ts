import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_SCHEMA, loadAll, mergeTag } from 'js-yaml';
import { messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { decodeText } from '@/platform/files/text-files';
import { byPath, escapeRegex } from '@/platform/text/strings';

const MAX_BYTES = 2 * 1024 * 1024;

const YAML_SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** A place in the repository. */
export interface Place {
  path: string;
  line: number;
}

export interface Problem {
  path: string;
  reason: string;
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

  /** Drops the tags that GitLab and Compose add. `js-yaml` reads five times as fast as `yaml`, which is for editing. */
  yaml(): unknown {
    return loadAll(this.text.replace(/ !(reference|reset|override)\b/g, ''), { schema: YAML_SCHEMA, json: true }).at(
      -1,
    );
  }

  /** The line of a YAML key at the top level, or directly under the top-level key `parent`. */
  placeOfKey(key: string, parent?: string): Place {
    const start = parent ? this.placeOfKey(parent).line : 1;
    const indent = parent ? (/^ +(?=[^\s#])/m.exec(this.lines.slice(start, start + 100).join('\n'))?.[0] ?? '') : '';
    return this.find(new RegExp(`^${indent}['"]?${escapeRegex(key)}['"]?:`), start);
  }
}

/** Reads the files that describe a project. One that cannot be read or parsed is noted, never fatal. */
export class RepositoryFiles {
  readonly problems: Problem[] = [];

  constructor(
    private readonly root: string,
    readonly paths: string[],
  ) {}

  /** Also sees the files that are not analysed, such as lock files. */
  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  /** Each file with a problem, once, in order. */
  skipped(): Problem[] {
    return [...new Map(this.problems.map((problem) => [problem.path, problem])).values()].toSorted(byPath);
  }

  matching(pattern: RegExp): string[] {
    return this.paths.filter((path) => pattern.test(path));
  }

  /** What `parse` makes of each file whose path matches. */
  parseAll<Parsed>(pattern: RegExp, parse: (file: TextFile) => Parsed | Parsed[]): Parsed[] {
    return this.matching(pattern).flatMap((path) => this.parse(path, parse) ?? []);
  }

  parse<Parsed>(path: string, parse: (file: TextFile) => Parsed): Parsed | undefined {
    try {
      const stats = lstatSync(join(this.root, path), { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      if (stats.size > MAX_BYTES) throw new Error('larger than 2 MiB');
      return parse(new TextFile(path, decodeText(readFileSync(join(this.root, path)))));
    } catch (error) {
      // Later lines of a parser's message quote the file, and an absolute path would differ between machines.
      const reason = maskSecrets(messageOf(error).split('\n', 1)[0] ?? '').text.replaceAll(this.root, '.');
      this.problems.push({ path, reason });
      return undefined;
    }
  }
}
