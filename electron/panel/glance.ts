import type { ApprovalRequest } from '@shared/contract/approvals';
import { summarizeServers } from '@shared/contract/server-summary';
import type { LiveSession } from '@shared/contract/sessions';
import type { Preferences } from '@shared/contract/settings';
import type { ChangeTopic } from '@shared/contract/topics';
import { describeError } from '@shared/errors';
import type { PanelCore } from './panel-core';

/** What the desktop shows outside the page. */
export interface Glance extends Preferences {
  status: string;
  httpMode: boolean;
  waiting: ApprovalRequest[];
  sessions: LiveSession[];
}

/** Calls `show` at once and on each real change; setting a tray's menu again would close it under the pointer. */
export function followGlance(core: PanelCore, show: (glance: Glance) => void): void {
  let glance: Glance = {
    status: 'Starting',
    httpMode: false,
    waiting: [],
    sessions: [],
    theme: 'system',
    closeToTray: true,
    notifyOfSessions: false,
  };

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

  function refreshSessions(): void {
    core.ask('sessions.live', {}).then(
      (sessions) => update({ sessions }),
      () => {},
    );
  }

  const refreshers: Partial<Record<ChangeTopic, () => void>> = {
    servers: refresh,
    settings: refresh,
    approvals: refreshApprovals,
    sessions: refreshSessions,
  };
  core.subscribe((topic) => refreshers[topic]?.());
  show(glance);
  refresh();
}
