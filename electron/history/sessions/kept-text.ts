import { maskSecrets } from '@shared/mask-secrets';
import type { PlanStep } from '@shared/sessions';
import { bothEnds, excerpt } from '@/platform/text/excerpt';
import { oneLine } from '@/platform/text/strings';

const MAX_TEXT_LENGTH = 20_000;
/** Masked on both sides of a cut, so that the cut cannot leave half a secret unrecognised. */
const MARGIN = 8000;
const MAX_LINE_LENGTH = 300;
const MAX_PLAN_STEPS = 50;

const mask = (text: string): string => maskSecrets(text).text;

/** Masked. Of a long text both ends stay: a pasted log often has the request after it. */
export function keptText(text: string): string {
  const reach = MAX_TEXT_LENGTH + MARGIN;
  const ends = text.length <= 2 * reach ? [text] : [text.slice(0, reach), text.slice(-reach)];
  return bothEnds(ends.map(mask).join(' […] ').trim(), MAX_TEXT_LENGTH);
}

export const keptLine = (text: string, length = MAX_LINE_LENGTH): string => excerpt(oneLine(keptText(text)), length);

export const keptPlan = (plan: PlanStep[]): string =>
  JSON.stringify(plan.slice(0, MAX_PLAN_STEPS).map(({ text, status }) => ({ text: keptLine(text), status })));
