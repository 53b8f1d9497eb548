import {
  Activity,
  BookOpen,
  Brain,
  FolderGit2,
  History,
  LayoutDashboard,
  ListChecks,
  type LucideIcon,
  Plug,
  Server,
  Settings,
  ShieldCheck,
  Wrench,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import type { ScreenId } from '@shared/screens';
import { ActivityScreen } from '../activity/activity-screen';
import { ApprovalsScreen } from '../approvals/approvals-screen';
import { ClientsScreen } from '../clients/clients-screen';
import { DocsScreen } from '../docs/docs-screen';
import { JobsScreen } from '../jobs/jobs-screen';
import { MemoryScreen } from '../memory/memory-screen';
import { OverviewScreen } from '../overview/overview-screen';
import { ServersScreen } from '../servers/servers-screen';
import { SessionsScreen } from '../sessions/sessions-screen';
import { SettingsScreen } from '../settings/settings-screen';
import { ToolsScreen } from '../tools/tools-screen';
import { WorkspacesScreen } from '../workspaces/workspaces-screen';

interface Screen {
  icon: LucideIcon;
  component: ComponentType<{ workspace: WorkspaceView; workspaces: WorkspaceView[] }>;
}

export const SCREENS: Record<ScreenId, Screen> = {
  overview: { icon: LayoutDashboard, component: OverviewScreen },
  sessions: { icon: History, component: SessionsScreen },
  memory: { icon: Brain, component: MemoryScreen },
  docs: { icon: BookOpen, component: DocsScreen },
  activity: { icon: Activity, component: ActivityScreen },
  approvals: { icon: ShieldCheck, component: ApprovalsScreen },
  jobs: { icon: ListChecks, component: JobsScreen },
  clients: { icon: Plug, component: ClientsScreen },
  servers: { icon: Server, component: ServersScreen },
  tools: { icon: Wrench, component: ToolsScreen },
  workspaces: { icon: FolderGit2, component: WorkspacesScreen },
  settings: { icon: Settings, component: SettingsScreen },
};
