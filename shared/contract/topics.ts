/** What changed. An event carries only its topic; a screen then asks again for what it shows. */
export type ChangeTopic =
  | 'workspaces'
  | 'settings'
  | 'servers'
  | 'engines'
  | 'logs'
  | 'clients'
  | 'index'
  | 'jobs'
  | 'memory'
  | 'activity'
  /** The same record as `activity`, announced less often. */
  | 'sessions'
  /** A file that a screen shows. */
  | 'files'
  | 'approvals';
