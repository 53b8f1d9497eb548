import { DeckhandError } from '@shared/errors';
import { eraseSessions } from '@/history/sessions/erase';
import { requireSession } from '@/history/sessions/rows';
import { changeWorkspace, requireWorkspace, workspaceHolding } from '@/platform/config/workspaces';
import { realFolder } from '@/platform/project-files/project-roots';
import { print, printable } from '../../terminal/output';
import { confirm } from '../../terminal/prompt';
import { refuseAnyAgent } from './user-only';

export async function erase(id: string, { yes }: { yes?: boolean }): Promise<void> {
  refuseAnyAgent('erase');
  const session = requireSession(id);
  const question = `Erase session ${session.id} (${session.title ?? session.client}) for good? It can then no longer be rewound.`;
  if (!yes && !(await confirm(printable(question))))
    throw new DeckhandError('declined', 'Nothing was erased.', 'Answer y to erase.');
  const warnings = await eraseSessions([session]);
  print([`Erased session ${session.id}. The workspace's files were not touched.`, ...warnings].join('\n'));
}

export async function setRecording(dir = '.', isOn: boolean): Promise<void> {
  refuseAnyAgent('sessions');
  const { root } = workspaceHolding(realFolder(dir)) ?? requireWorkspace(dir);
  await changeWorkspace(root, { recordSessions: isOn });
  print(
    isOn
      ? `Sessions in ${root} are recorded.`
      : `Sessions in ${root} are no longer recorded. Earlier ones stay until they expire or are erased.`,
  );
}
