import { type ErrorInfo, describeError } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import type { TokenUsage } from '@shared/model-choice';
import { costInDollars } from '@/models/language/prices';
import { totalUsage } from '@/models/language/tokens';
import type { LanguageModel } from '@/models/language/types';
import type { Project } from '../analysis/project';
import { list, paragraph, section } from '../documents/section';
import { code } from '../documents/wording';
import type { Document } from '../documents/writers/write-documents';
import { askRound } from './ask-round';
import { type Checked, checkStatements, MAX_CLAIMS, type Statement } from './claims';
import type { Round } from './plan';

const DEFAULT_CONCURRENCY = 4;
/** Any other failure is the provider's, and would only repeat in each round. */
const FAULTS_OF_ONE_ROUND = ['PROVIDER_INVALID_OUTPUT', 'PROVIDER_NO_RESPONSE', 'PROVIDER_SAFETY_BLOCKED'];

type Outcome = Checked | { error: ErrorInfo };

export interface Explanation {
  model: string;
  usage: TokenUsage;
  dollars: number | null;
  rounds: { name: string; cached: boolean; claims?: number; dropped?: string[]; error?: ErrorInfo }[];
}

function withOutcomes(document: Document, outcomes: [Round, Outcome][], model: LanguageModel): Document {
  const own = outcomes.filter(([{ topic }]) => topic.document === document.id);
  if (own.length === 0) return document;
  const sections = document.sections.map((each) => ({ ...each }));
  const failed: Record<string, string> = {};
  for (const [{ topic }, outcome] of own) {
    if ('error' in outcome) failed[topic.name] = outcome.error.code;
    if ('error' in outcome || outcome.claims.length === 0) continue;
    const existing = sections.find(({ heading }) => heading === topic.heading);
    const written = [paragraph(`Written by ${code(model.label)}:`), ...list(outcome.claims, MAX_CLAIMS)];
    if (existing) existing.blocks = [...existing.blocks, ...written];
    else sections.splice(document.id === '01-project-overview' ? 1 : 0, 0, section(topic.heading, written));
  }
  const used = own.map(([{ topic }]) => topic.name).filter((name) => !Object.hasOwn(failed, name));
  return { ...document, explained: { sections, model: model.label, used, failed } };
}

export interface ExplainOptions {
  /** Asks nothing: a round that is not cached counts as failed. */
  dryRun?: boolean | undefined;
  onProgress?: ((progress: JobProgress) => void) | undefined;
}

/** Runs the rounds and adds what they wrote to the documents. A failed round is reported, never thrown. */
export async function explain(
  root: string,
  project: Project,
  documents: Document[],
  rounds: Round[],
  model: LanguageModel,
  { dryRun, onProgress }: ExplainOptions,
): Promise<{ documents: Document[]; explanation: Explanation }> {
  const indexed = project.files.map(({ path }) => path);
  const usages: TokenUsage[] = [];
  let fatal: ErrorInfo | undefined = dryRun
    ? { code: 'DRY_RUN', message: 'Not asked.', action: 'Run without --dry-run.' }
    : undefined;

  async function outcomeOf(round: Round): Promise<Outcome> {
    const check = (statements: Statement[]): Checked => checkStatements(root, indexed, round.excerpts, statements);
    if (round.cached) return check(round.cached);
    if (fatal) return { error: fatal };
    return askRound(round, model, check, (usage) => usages.push(usage)).catch((thrown: unknown) => {
      const error = describeError(thrown);
      if (!FAULTS_OF_ONE_ROUND.includes(error.code)) fatal ??= error;
      return { error };
    });
  }

  const outcomes: [Round, Outcome][] = [];
  const queue = rounds.entries();
  let done = 0;
  async function work(): Promise<void> {
    for (const [index, round] of queue) {
      onProgress?.({ percent: (100 * done) / rounds.length, summary: `Writing ${round.topic.name}.` });
      outcomes[index] = [round, await outcomeOf(round)];
      done += 1;
    }
  }
  // A model on the user's own machine answers one request at a time, and those that wait would time out.
  const isOwnServer = model.provider === 'ollama' || model.provider === 'custom';
  await Promise.all(
    Array.from({ length: project.config.analysis?.concurrency ?? (isOwnServer ? 1 : DEFAULT_CONCURRENCY) }, work),
  );

  const usage = totalUsage(usages);
  const report = outcomes.map(([{ topic, cached }, outcome]) => ({
    name: topic.name,
    cached: cached !== undefined,
    ...('error' in outcome ? outcome : { claims: outcome.claims.length, dropped: outcome.dropped }),
  }));
  return {
    documents: documents.map((document) => withOutcomes(document, outcomes, model)),
    explanation: { model: model.label, usage, dollars: costInDollars(model, usage), rounds: report },
  };
}
