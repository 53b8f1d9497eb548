import { siteLabel } from '@shared/contract/client-sites';
import { readSettings } from '@/platform/config/settings';
import { clientById } from './catalog';
import { installsHooks } from './common/hooks-description';
import type { Draft } from './draft';
import { TOKEN_VARIABLE } from './http-access';
import type { Plan } from './plan';
import { sharersOf } from './sharing';
import { partsAt, usedParts } from './sites';

function workspaceNote({ site, install }: Plan): string {
  const { name, tellsProject } = clientById(site.id);
  const { defaultRoot } = readSettings();
  if (install?.choices.workspace) return `It always works on ${install.choices.workspace}.`;
  const fallback = defaultRoot ? `your default workspace, ${defaultRoot}` : 'your default workspace, once you add one';
  if (tellsProject === 'has-none' || site.scope === 'wsl') return `It works on ${fallback}.`;
  if (tellsProject === 'yes') return `It works on the project open in ${name}.`;
  return `It works on the open project if ${name} names it, else on ${fallback}.`;
}

const RECORDING =
  "Its hooks record each session: your requests, the agent's last words and plan, commands and their outcome, and the " +
  'files changed. In added workspaces they also keep exact copies of the files, so that you can rewind. Secrets in the ' +
  "record are masked. All of it stays on this machine, for 30 days, and a workspace's settings can switch it off.";

/** What the user should know about a connection, or do next. */
export function notesFor(plan: Plan): string[] {
  const { site, files, install } = plan;
  const { advice, tokenAdvice, hooks } = clientById(site.id);
  const notes = [workspaceNote(plan)];
  if (install?.choices.hooks && installsHooks(hooks)) notes.push(RECORDING);
  if (install?.choices.transport === 'http') notes.push('HTTP mode must be on for it to connect.');
  if (install?.choices.transport === 'http' && files.some(({ after }) => after.text?.includes(TOKEN_VARIABLE))) {
    notes.push(`Set ${TOKEN_VARIABLE} for it to the output of \`deckhand workspace token DIR\`.`);
    if (tokenAdvice) notes.push(tokenAdvice);
  }
  if (site.scope === 'project') notes.push('These files name paths on this machine, so keep them out of commits.');
  return files.length > 0 ? [...notes, advice] : notes;
}

export const FORGETTING = 'Do this if the project was deleted. If it was moved, add it as a workspace instead.';

/** Says what stays when a client leaves, because another still relies on it. */
export function notesOnLeaving({ site }: Plan, draft: Draft): string[] {
  return usedParts(partsAt(site)).flatMap((part) => {
    const names = sharersOf(site, part, draft).map((sharer) => siteLabel(clientById(sharer.site.id).name, sharer.site));
    const stays = names.length > 0 && draft.find(part) !== undefined;
    return stays ? `Deckhand stays in ${part.path} for ${names.join(' and ')}.` : [];
  });
}
