import type { Readable } from 'node:stream';
import type { LogLine } from '@shared/contract/servers';
import { maskSecrets } from '@shared/mask-secrets';

const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 2000;

/** The latest lines of a child's output, with secrets masked. */
export class LogBuffer {
  private kept: LogLine[] = [];
  private lastId = 0;

  constructor(private readonly onChange: () => void) {}

  get lines(): LogLine[] {
    return [...this.kept];
  }

  add(line: string): void {
    const text = maskSecrets(line.slice(0, 2 * MAX_LINE_LENGTH)).text.slice(0, MAX_LINE_LENGTH);
    this.kept.push({ id: ++this.lastId, at: new Date().toISOString(), text });
    if (this.kept.length > MAX_LINES) this.kept.shift();
    this.onChange();
  }

  follow(stream: Readable): void {
    let unfinished = '';
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unfinished + text).split(/\r?\n/);
      unfinished = (lines.pop() ?? '').slice(0, 2 * MAX_LINE_LENGTH);
      for (const line of lines.slice(-MAX_LINES)) this.add(line);
    });
    stream.on('end', () => unfinished && this.add(unfinished));
  }

  /** The line after `id` that explains a crash: the last one that names an error. */
  causeAfter(id: number): string | undefined {
    const texts = this.kept.filter((line) => line.id > id && line.text.trim()).map((line) => line.text);
    return texts.findLast((text) => /^(\w*Error\b|FATAL)/.test(text));
  }

  get position(): number {
    return this.lastId;
  }
}
