import { siteKey, siteLabel, siteOf } from '@shared/contract/client-sites';
import type { ChangePreview, ChangeRequest, Site } from '@shared/contract/clients';
import { DeckhandError, describeError, type ErrorInfo } from '@shared/errors';
import { clientById } from './catalog';
import { choicesAt } from './choices';
import { commit } from './commit';
import { Draft } from './draft';
import { filePreview } from './file-preview';
import { isProjectGone } from './moved-projects';
import { FORGETTING, notesFor, notesOnLeaving } from './notes';
import { type FileChange, type Plan, planChange } from './plan';
import { fingerprintOf, installs } from './records';
import { sharersOf } from './sharing';
import { partsAt } from './sites';
import { clientStatuses } from './status';

/** Of each file, how much of its fingerprint a preview carries. */
const MARK_LENGTH = 12;

const markOf = ({ path, before, after }: FileChange): string =>
  fingerprintOf([path, before.text, after.text].map(fingerprintOf).join()).slice(0, MARK_LENGTH);
const planFingerprint = ({ files }: Plan): string => `:${files.map(markOf).join('')}`;

/** Each preview takes the ones before it as applied. One that fails says why, and stops no other. */
export function previewChanges(requests: ChangeRequest[]): ChangePreview[] {
  const draft = new Draft();
  // A part stays only for a client that is not leaving too.
  const leaving = new Draft();
  for (const request of requests) leaving.setInstall(request, undefined);
  return requests.map((request) => {
    const name = siteLabel(clientById(request.id).name, request);
    try {
      const plan = planChange(request, draft);
      const notes = {
        connect: () => notesFor(plan),
        disconnect: () => notesOnLeaving(plan, leaving),
        forget: () => [FORGETTING],
        undo: () => [],
      }[request.action]();
      return { name, files: plan.files.map(filePreview), notes, fingerprint: planFingerprint(plan) };
    } catch (error) {
      return { name, files: [], notes: [], error: describeError(error) };
    }
  });
}

/** A shared entry may have been written last for the client that leaves, so the others first note what it says. */
function carryOut(plan: Plan): string | undefined {
  const draft = new Draft();
  const isLeaving = !plan.install && !isProjectGone(plan.site);
  for (const sharer of isLeaving ? sharersOf(plan.site, partsAt(plan.site).entry, draft) : []) {
    const choices = sharer.choices && choicesAt(sharer.site, partsAt(sharer.site), draft);
    if (choices) installs.set(siteKey(sharer.site), { ...sharer, choices });
  }
  return commit(plan);
}

/** Backs the files up and makes the previewed change. Returns the backup's folder, if a file changed. */
export function applyChange(request: ChangeRequest, fingerprint: string): string | undefined {
  const plan = planChange(request, new Draft());
  const unseen = plan.files.filter((file) => !fingerprint.includes(markOf(file)));
  if (unseen.length === 0) return carryOut(plan);
  throw new DeckhandError(
    'CLIENT_CONFIG_CHANGED',
    `${unseen.map(({ path }) => path).join(' and ')} changed after the preview, so nothing was written.`,
    `Close ${clientById(request.id).name} if it is running, then try again.`,
  );
}

/** Whether disconnecting would remove something, or could not tell. It may also where nothing shows as set up. */
export function holdsAnything(site: Site): boolean {
  try {
    return (
      installs.get(siteKey(site)) !== undefined ||
      planChange({ ...siteOf(site), action: 'disconnect' }, new Draft()).files.length > 0
    );
  } catch {
    return true;
  }
}

/** Takes out of every client, in every scope, all that Deckhand added. Returns what had to be left, and why. */
export function disconnectAll(): ErrorInfo[] {
  const problems = clientStatuses().flatMap((status) => {
    try {
      carryOut(planChange({ ...siteOf(status), action: 'disconnect' }, new Draft()));
      return [];
    } catch (error) {
      return [describeError(error)];
    }
  });
  // Clients that share a broken file report it alike.
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}
