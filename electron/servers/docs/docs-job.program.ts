import { DeckhandError, describeError } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import { describeIndexing, reindex } from '@/code-index/reindex';
import { completeVectors } from '@/code-index/vectors/complete';
import { runJobProcess } from '../host/jobs/job-process';
import type { JobContext } from '../host/jobs/start-job';
import { resolveTarget, type Target } from './tools/targets';

type Step = (context: JobContext) => Promise<string>;

const STEPS = {
  async generate({ root, progress, log }) {
    const { describeGeneration, generate, generationWarnings } = await import('./generate');
    const { describeWriting, requireAllRounds } = await import('./writing/writer');
    const result = await generate(root, {
      onProgress: progress,
      onNotice: log,
      allowCostly: (forThisProject) => forThisProject,
    });
    for (const warning of generationWarnings(result)) log(warning);
    requireAllRounds(result.explanation);
    return [describeGeneration(result), ...describeWriting(result)].join(' ');
  },
  async reindex({ root, target, progress, log }) {
    const between =
      (from: number, to: number) =>
      ({ percent, summary }: JobProgress) =>
        progress({ percent: from + (percent * (to - from)) / 100, summary });
    const result = await reindex(root, { onProgress: between(0, 75) });
    if (target === 'search-index') for (const { path, reason } of result.skipped) log(`Skipped ${path}: ${reason}`);
    await completeVectors(root, { onProgress: between(75, 100), onNotice: log });
    return describeIndexing(result);
  },
} satisfies Record<string, Step>;

/** Each step with the share of the progress at which it ends. `generate` parses the source, so little is left after it. */
const PLANS: Record<Target, [keyof typeof STEPS, number][]> = {
  'full-project': [
    ['generate', 90],
    ['reindex', 100],
  ],
  docs: [['generate', 100]],
  'search-index': [['reindex', 100]],
};

void runJobProcess(async (context) => {
  const plan = PLANS[resolveTarget(context.target)];
  const summaries: string[] = [];
  for (const [index, [name, end]] of plan.entries()) {
    const start = plan[index - 1]?.[1] ?? 0;
    const progress = ({ percent, summary }: JobProgress) =>
      context.progress({ percent: start + (percent * (end - start)) / 100, summary });
    context.log(`Running ${name}.`);
    progress({ percent: 0, summary: `Running ${name}.` });
    try {
      summaries.push(await STEPS[name]({ ...context, progress }));
    } catch (error) {
      throw DeckhandError.from({ ...describeError(error), step: name });
    }
  }
  return summaries.join(' ');
});
