import type { ApprovalRequest } from '@shared/contract/approvals';
import { summarizeServers } from '@shared/contract/server-summary';
import type { Preferences } from '@shared/contract/settings';
import type { ChangeTopic } from '@shared/contract/topics';
import { describeError } from '@shared/errors';
import type { PanelCore } from './panel-core';

/** What the desktop shows outside the page. */
export interface Glance extends Preferences {
  status: string;
  httpMode: boolean;
  waiting: ApprovalRequest[];
}

const TOPICS: ChangeTopic[] = ['servers', 'settings', 'approvals'];

/** Calls `show` at once and on each real change; setting a tray's menu again would close it under the pointer. */
export function followGlance(core: PanelCore, show: (glance: Glance) => void): void {
  let glance: Glance = { status: 'Starting', httpMode: false, waiting: [], theme: 'system', closeToTray: true };

  function update(changes: Partial<Glance>): void {
    const before = JSON.stringify(glance);
    glance = { ...glance, ...changes };
    if (JSON.stringify(glance) !== before) show(glance);
  }

  function refresh(): void {
    core.ask('servers.list', {}).then(
      (view) => update({ status: summarizeServers(view).text, httpMode: view.httpMode }),
      (error: unknown) => update({ status: describeError(error).message }),
    );
    core.ask('preferences.get', {}).then(update, () => {});
  }

  function refreshApprovals(): void {
    void core
      .ask('approvals.waiting', {})
      .catch(() => [])
      .then((waiting) => update({ waiting }));
  }

  core.subscribe((topic) => TOPICS.includes(topic) && (topic === 'approvals' ? refreshApprovals() : refresh()));
  show(glance);
  refresh();
}
