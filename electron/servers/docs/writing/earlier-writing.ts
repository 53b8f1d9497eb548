import { sealed, sourceHashOf } from '@/platform/text/seal';
import { type OutputFolder, readOutputFile } from '../output/output-folder';

const FAILED_ROUNDS = /^ai_rounds_failed: .*\n/m;
const STATUS = /^status: .*\n(model: .*\nai_rounds_used: \[".*\n)(?:ai_rounds_failed: .*\n)?/m;

/**
 * A run with no model, or a dead one, must not throw away what another run paid for, while that still fits the source.
 * The kept document still says which rounds of this run failed.
 */
export function withEarlierWriting(folder: OutputFolder, file: string, text: string): string {
  const saved = readOutputFile(folder, file);
  const isWritten = saved?.author === 'generated' && STATUS.test(saved.text);
  if (!isWritten || sourceHashOf(saved.text) !== sourceHashOf(text)) return text;
  const [failed] = FAILED_ROUNDS.exec(text) ?? [];
  return failed ? sealed(saved.text.replace(STATUS, (_, kept) => `status: partial\n${kept}${failed}`)) : saved.text;
}
