import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import type { TokenUsage } from '@shared/model-choice';
import type { LanguageModel } from '@/models/language/types';
import { type Checked, replySchema, type Statement, statementsIn } from './claims';
import { type Round, SYSTEM } from './plan';
import { cacheRound } from './round-cache';

const TOLERATED_LOSS = 0.3;
const MAX_COMPLAINT_LENGTH = 400;

type Attempt = Checked & { statements: Statement[] | undefined };

/** Asks once, and once more if the reply is malformed or much of it is unsupported. The better one is cached. */
export async function askRound(
  round: Round,
  model: LanguageModel,
  check: (statements: Statement[]) => Checked,
  spend: (usage: TokenUsage) => void,
): Promise<Checked> {
  async function attempt(content: string): Promise<Attempt> {
    const { text, usage } = await model.ask({
      system: SYSTEM,
      messages: [{ role: 'user', content }],
      jsonSchema: replySchema(round.excerpts),
    });
    spend(usage);
    const statements = statementsIn(text)?.map((statement) => ({
      ...statement,
      text: maskSecrets(statement.text).text,
    }));
    return { statements, ...check(statements ?? []) };
  }
  const faultOf = ({ statements, dropped }: Attempt): string =>
    statements ? dropped.join('; ').slice(0, MAX_COMPLAINT_LENGTH) : 'it was not complete JSON of the form asked for';

  let best = await attempt(round.prompt);
  if (!best.statements || best.dropped.length > TOLERATED_LOSS * best.statements.length) {
    const first = best;
    const second = await attempt(`${round.prompt}\n\nAn earlier reply was refused: ${faultOf(first)}.`).catch(
      (error: unknown) => {
        if (first.claims.length > 0) return first;
        throw error;
      },
    );
    if (second.claims.length >= first.claims.length) best = second;
  }
  if (!best.statements || (best.statements.length > 0 && best.claims.length === 0)) {
    throw new DeckhandError(
      'PROVIDER_INVALID_OUTPUT',
      `Nothing in the model's reply could be used: ${faultOf(best)}.`,
      'Try again, or choose a more capable model.',
    );
  }
  cacheRound(round.root, round.inputHash, best.statements);
  return best;
}
