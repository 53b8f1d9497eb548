import {
  ClipboardCopy,
  FolderGit2,
  FolderPlus,
  Globe,
  type LucideIcon,
  PenLine,
  Play,
  Search,
  SunMoon,
} from 'lucide-react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { THEMES } from '@shared/preferences';
import { NUMBERED_SCREENS, SCREEN_IDS, SCREEN_LABELS } from '@shared/screens';
import { copyText, request } from '../data/bridge';
import { navigate, useNavigation } from '../data/navigation';
import { JOB_TARGETS, startJob } from '../jobs/job-parts';
import { runCommand, screenKeys } from './commands';
import { SCREENS } from './screens';

export interface PaletteEntry {
  label: string;
  icon: LucideIcon;
  hint?: string | undefined;
  run(): unknown;
}

interface Situation {
  workspace: WorkspaceView;
  workspaces: WorkspaceView[];
  httpMode: boolean;
}

/** On the Memory screen it keeps the filter, which says what project is meant. */
function writeHandoff(): void {
  const { screen, params } = useNavigation.getState();
  navigate({ screen: 'memory', params: { ...(screen === 'memory' && params), compose: '1' } });
}

function allEntries({ workspace, workspaces, httpMode }: Situation): PaletteEntry[] {
  return [
    ...SCREEN_IDS.map((screen, index) => ({
      label: `Go to ${SCREEN_LABELS[screen]}`,
      icon: SCREENS[screen].icon,
      hint: NUMBERED_SCREENS.includes(screen) ? screenKeys(index) : undefined,
      run: () => runCommand(screen),
    })),
    ...workspaces
      .filter(({ root }) => root !== workspace.root)
      .map(({ root, name }) => ({
        label: `Switch to ${name}`,
        icon: FolderGit2,
        hint: root,
        run: () => navigate({ root }),
      })),
    { label: 'Add a workspace', icon: FolderPlus, run: () => runCommand('add-workspace') },
    { label: 'Write a handoff', icon: PenLine, run: writeHandoff },
    ...Object.entries(JOB_TARGETS).map(([target, label]) => ({
      label,
      icon: Play,
      run: () => startJob(workspace.root, target),
    })),
    {
      label: `Turn HTTP mode ${httpMode ? 'off' : 'on'}`,
      icon: Globe,
      run: () => request('http.setMode', { enabled: !httpMode }).then(() => runCommand('servers')),
    },
    ...THEMES.map((theme) => ({
      label: `Use the ${theme} theme`,
      icon: SunMoon,
      run: () => request('preferences.set', { theme }),
    })),
    { label: 'Copy diagnostics', icon: ClipboardCopy, run: () => request('diagnostics.text', {}).then(copyText) },
  ];
}

/** The commands that hold every word of `query`, then searches for it. */
export function paletteEntries(situation: Situation, query: string): PaletteEntry[] {
  const words = query.toLowerCase().split(/\s+/);
  const matches = allEntries(situation).filter(({ label }) =>
    words.every((word) => label.toLowerCase().includes(word)),
  );
  const searches = (['docs', 'sessions', 'memory', 'activity'] as const).map((screen) => ({
    label: `Search ${SCREEN_LABELS[screen]} for “${query}”`,
    icon: Search,
    run: () => navigate({ screen, params: { query } }),
  }));
  return query ? [...matches, ...searches] : matches;
}
