import type { JobProgress } from '@shared/jobs';

const REDRAW_MS = 80;
const CLEAR_LINE = '\r\u001B[K';

/** Runs `work` with one line of progress on stderr, if that is a terminal. `note` prints a line that stays. */
export async function withProgress<Result>(
  work: (onProgress: (progress: JobProgress) => void, note: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') return work(() => {}, console.error);
  let drawnAt = 0;
  function draw({ percent, summary }: JobProgress): void {
    if (Date.now() - drawnAt < REDRAW_MS) return;
    drawnAt = Date.now();
    const line = `${String(Math.floor(percent)).padStart(3)}% ${summary}`;
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
  }
  try {
    return await work(draw, (text) => stderr.write(`${CLEAR_LINE}${text}\n`));
  } finally {
    stderr.write(CLEAR_LINE);
  }
}
