import { extname } from 'node:path';
import { describeError } from '@shared/errors';
import type { ServerQueries } from '@/engine/language-servers/queries';
import type { Asked, Outcome } from '@/engine/language-servers/requests';
import { excerpt } from '@/platform/text/excerpt';
import { hasRule } from '../../../host/approvals/rules';
import type { Session } from '../../../host/session';
import { sessionEngine } from '../../../host/session-engine';
import type { ToolContext } from '../../../host/tool';
import { choiceFor, keyFor } from './choice';
import { findServer } from './launch';

/** Both are below the minute after which clients give up on a call. */
const WAIT_MS = { lookUp: 20_000, rename: 45_000 };

type Name = keyof ServerQueries;
type Input<Query extends Name> = Parameters<ServerQueries[Query]> extends [Asked, ...infer Rest] ? Rest : never;
type AnswerOf<Query extends Name> = Extract<Awaited<ReturnType<ServerQueries[Query]>>, { answer: unknown }>['answer'];

/** Why no server answered, as a sentence with the next step. */
export interface NoServer {
  why: string;
  /** The server works, and declined this request. */
  isRefusal?: boolean;
}

/** A lookup does not ask again what the user has turned down. */
const declined = new WeakMap<Session, Set<string>>();

export function askEngine<Query extends Name>(
  { session }: ToolContext,
  root: string,
  name: Query,
  asked: Asked,
  input: Input<Query>,
): Promise<Outcome<AnswerOf<Query>>> {
  return sessionEngine(session, root)('languageServer', name, [asked, ...input]) as never;
}

/** Undefined if the server may start. */
async function objection(context: ToolContext, detail: string, asksAgain: boolean): Promise<string | undefined> {
  const { root, access } = await context.workspace();
  if (access === 'full' || hasRule({ root, tool: 'code_intel', detail })) return undefined;
  if (context.onlyReads) return "Starting the language server needs the user's approval: call this with invoke_tool.";
  const { session } = context;
  const refusal = 'The user has not approved the start of the language server.';
  if (!asksAgain && declined.get(session)?.has(detail)) return refusal;
  try {
    await context.authorize({ effect: 'guarded', detail });
    return undefined;
  } catch (error) {
    const { code } = describeError(error);
    if (asksAgain || !code.startsWith('approval_')) throw error;
    if (code === 'approval_required')
      return 'Starting the language server needs approval: ask the user to open the Deckhand panel, then call again.';
    declined.set(session, (declined.get(session) ?? new Set<string>()).add(detail));
    return refusal;
  }
}

/** Asks the server of the file at `path`, and starts it if that is needed and allowed. */
export async function askServer<Query extends Name>(
  context: ToolContext,
  path: string,
  name: Query,
  ...input: Input<Query>
): Promise<{ server: string; answer: AnswerOf<Query> } | NoServer> {
  const { root, access } = await context.workspace();
  const choice = choiceFor(path);
  if (!choice) return { why: `No language server is set up for ${extname(path) || 'such'} files.` };
  if (access === 'read') return { why: 'No language server starts at access level read.' };
  const isPatient = name === 'rename';
  const asked = { key: keyFor(root, path, choice), isPatient, waitMs: isPatient ? WAIT_MS.rename : WAIT_MS.lookUp };
  let outcome = await askEngine(context, root, name, asked, input);
  if (outcome.state === 'stopped') {
    const found = await findServer(root, path, choice, asked.key);
    if (!found) return { why: `No language server for ${choice.languages} is installed. ${choice.install}.` };
    const why = await objection(context, found.detail, isPatient);
    if (why) return { why };
    outcome = await askEngine(context, root, name, { ...asked, launch: found.launch }, input);
  }
  if (outcome.state === 'answered') return outcome;
  if (!('reason' in outcome)) return { why: 'The language server is still loading: call again shortly.' };
  const reason = excerpt(outcome.reason, 500);
  if (outcome.state === 'refused') return { why: `The language server says: ${reason}`, isRefusal: true };
  return { why: `The language server for ${choice.languages} failed. ${reason} ${choice.install}.` };
}
