import { DeckhandError } from '@shared/errors';
import { plural } from '@shared/plural';
import { chooseModel, type RawChoice } from '@/models/language/choice';
import { openModel } from '@/models/language/open-model';
import type { LanguageModel } from '@/models/language/types';
import type { Project } from '../analysis/project';
import { series } from '../documents/wording';
import type { Document } from '../documents/writers/write-documents';
import { describeCost, describeEstimate, type Estimate, estimateRounds } from './estimate';
import type { ExplainOptions, Explanation } from './explain';

export interface WritingOptions extends ExplainOptions, Pick<RawChoice, 'provider' | 'model' | 'baseUrl'> {
  staticOnly?: boolean | undefined;
  noCache?: boolean | undefined;
  onNotice?(text: string): void;
  /** Decides on a run above `costWarningThreshold`. `forThisProject` is false where the model is only the user's usual one. */
  allowCostly?(forThisProject: boolean): boolean | Promise<boolean>;
}

export interface Writer {
  model: LanguageModel;
  forThisProject: boolean;
}

export interface Writing {
  documents: Document[];
  estimate?: Estimate;
  explanation?: Explanation;
}

/** The model to write with, if one is chosen. Documents are written outside any client's connection, so not by sampling. */
export async function chooseWriter(
  root: string,
  { provider, model, baseUrl, staticOnly, onNotice }: WritingOptions,
): Promise<Writer | undefined> {
  if (staticOnly) return undefined;
  const flags = { provider, model, baseUrl };
  const { choice, source, refusal } = chooseModel(root, flags);
  if (refusal) onNotice?.(`${refusal.message} ${refusal.action}`);
  const isChosen = choice.provider
    ? choice.provider !== 'none' && (choice.provider !== 'sampling' || source === 'flags')
    : model || baseUrl;
  return isChosen ? { model: await openModel(root, { flags }), forThisProject: source !== 'settings' } : undefined;
}

export async function addWriting(
  root: string,
  project: Project,
  documents: Document[],
  { model, forThisProject }: Writer,
  options: WritingOptions,
): Promise<Writing> {
  const { planRounds } = await import('./plan');
  const rounds = planRounds(
    root,
    project,
    model,
    documents.map(({ id }) => id),
    options.noCache,
  );
  const estimate = estimateRounds(rounds, model, project.config.costWarningThreshold);
  if (!options.dryRun) {
    options.onNotice?.(describeEstimate(estimate));
    if (estimate.isCostly && !(await options.allowCostly?.(forThisProject))) {
      return { documents, estimate };
    }
  }
  return { estimate, ...(await (await import('./explain')).explain(root, project, documents, rounds, model, options)) };
}

/** What a run with a model cost, or why it was not asked. */
export function describeWriting({ estimate, explanation }: Omit<Writing, 'documents'>): string[] {
  if (!explanation)
    return estimate
      ? [
          'The model was not asked: that would cost more than costWarningThreshold. To ask it, run `handover generate --yes`.',
        ]
      : [];
  const { model, usage, dollars, rounds } = explanation;
  const kept = rounds.reduce((sum, { claims = 0 }) => sum + claims, 0);
  const dropped = rounds.flatMap((round) => round.dropped ?? []).length;
  return [
    `${model}: ${plural(kept, 'claim')} kept, ${dropped} dropped as unsupported; ${describeCost(usage, dollars)}.`,
  ];
}

/** Called once the documents are written, so that a failure loses nothing. */
export function requireAllRounds(explanation: Explanation | undefined): void {
  const failed = explanation?.rounds.filter(({ error }) => error) ?? [];
  const cause = failed[0]?.error;
  if (!explanation || !cause) return;
  throw new DeckhandError(
    cause.code,
    `${failed.length} of ${plural(explanation.rounds.length, 'round')} failed (${series(failed.map(({ name }) => name))}), adding nothing to the static text. ${cause.message}`,
    `${cause.action} Rounds that succeeded are not asked again.`,
    { explanation },
  );
}
