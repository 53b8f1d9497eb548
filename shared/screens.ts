/** In the order of the sidebar, the Go menu and the number shortcuts. */
export const SCREEN_LABELS = {
  overview: 'Overview',
  sessions: 'Sessions',
  memory: 'Memory',
  docs: 'Docs',
  activity: 'Activity',
  approvals: 'Approvals',
  jobs: 'Jobs',
  clients: 'Clients',
  servers: 'Servers',
  tools: 'Tools',
  workspaces: 'Workspaces',
  settings: 'Settings',
} as const;

export type ScreenId = keyof typeof SCREEN_LABELS;

export const SCREEN_IDS = Object.keys(SCREEN_LABELS) as ScreenId[];

/** The screens that the keys 1 to 9 open. */
export const NUMBERED_SCREENS = SCREEN_IDS.slice(0, 9);

/** What the menu, the tray or a notification can ask of the page. */
export type PageCommand = ScreenId | 'palette' | 'add-workspace' | `session:${string}`;
