import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { TextFile } from '@/code-index/language-kit/text-file';
import { decodeText } from '@/platform/files/text-files';
import { byPath } from '@/platform/text/strings';

const MAX_BYTES = 2 * 1024 * 1024;

export interface Problem {
  path: string;
  reason: string;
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
      // An absolute path would differ between machines.
      const reason = maskSecrets(messageOf(error).split('\n', 1)[0] ?? '').text.replaceAll(this.root, '.');
      this.problems.push({ path, reason });
      return undefined;
    }
  }
}
