import type { Session } from '../../host/session';
import { sessionEngine } from '../../host/session-engine';

/** What the index lacks, for an answer that came from it and for a symbol's absence. */
export async function indexWarnings(
  root: string,
  session: Session,
  query: string,
  isFound: boolean,
): Promise<string[] | undefined> {
  const warnings = await sessionEngine(session, root)('warnings', { query, isFound });
  return warnings.length > 0 ? warnings : undefined;
}
