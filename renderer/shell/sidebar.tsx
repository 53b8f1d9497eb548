import { ChevronsUpDown, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { summarizeServers } from '@shared/contract/server-summary';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { SCREEN_LABELS, type ScreenId } from '@shared/screens';
import { navigate, useNavigation } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Status } from '../ui/status';
import { PALETTE_KEYS, runCommand } from './commands';
import { SCREENS } from './screens';

const GROUPS: [title: string, screens: ScreenId[]][] = [
  ['', ['overview', 'sessions', 'memory', 'docs']],
  ['Work', ['activity', 'approvals', 'jobs']],
  ['Setup', ['clients', 'servers', 'tools']],
  ['', ['workspaces', 'settings']],
];

interface SidebarProps {
  workspace: WorkspaceView;
  workspaces: WorkspaceView[];
  waiting: number;
}

function Switcher({ workspace, workspaces }: Omit<SidebarProps, 'waiting'>): ReactNode {
  const isAmbiguous = (name: string): boolean => workspaces.filter((each) => each.name === name).length > 1;
  return (
    <div className="switcher row" title={workspace.root}>
      <img src="/icon.svg" alt="" width={28} height={28} />
      <div className="grow" aria-hidden>
        <p className="muted">Workspace</p>
        <strong className="clip">{workspace.name}</strong>
      </div>
      <ChevronsUpDown />
      <select
        aria-label="Workspace"
        value={workspace.root}
        onChange={({ target: { value } }) => (value ? navigate({ root: value }) : runCommand('add-workspace'))}
      >
        {workspaces.map(({ root, name }) => (
          <option key={root} value={root}>
            {isAmbiguous(name) ? root : name}
          </option>
        ))}
        <option value="">Add a workspace…</option>
      </select>
    </div>
  );
}

export function Sidebar({ workspace, workspaces, waiting }: SidebarProps): ReactNode {
  const current = useNavigation(({ screen }) => screen);
  const { data: servers } = useQuery('servers.list', {}, ['servers']);
  const jobs = useQuery('jobs.running', { root: workspace.root }, ['jobs']).data?.length;
  const live = useQuery('sessions.live', {}, ['sessions']).data;
  const sessions = live?.filter(({ state, isAsking }) => state === 'working' || isAsking).length;
  const summary = servers && summarizeServers(servers);
  const counts: Partial<Record<ScreenId, number>> = { sessions, approvals: waiting, jobs };

  function link(screen: ScreenId): ReactNode {
    const Icon = SCREENS[screen].icon;
    return (
      <button
        key={screen}
        type="button"
        className="row"
        aria-current={screen === current ? 'page' : undefined}
        onClick={() => navigate({ screen })}
      >
        <Icon />
        <span className="grow">{SCREEN_LABELS[screen]}</span>
        {!!counts[screen] && <span className={`count ${screen}`}>{counts[screen]}</span>}
      </button>
    );
  }

  return (
    <aside className="sidebar" aria-label="Sidebar">
      <Switcher workspace={workspace} workspaces={workspaces} />
      <button type="button" className="row find" onClick={() => runCommand('palette')}>
        <Search />
        <span className="grow">Go to…</span>
        <kbd>{PALETTE_KEYS}</kbd>
      </button>
      <nav aria-label="Screens">
        {GROUPS.map(([title, screens]) => (
          <div key={screens[0]} className="stack tight">
            {title && <p className="group">{title}</p>}
            {screens.map(link)}
          </div>
        ))}
      </nav>
      <footer>{summary && <Status tone={summary.tone}>{summary.text}</Status>}</footer>
    </aside>
  );
}
