export const ACCESS_LEVELS = ['read', 'ask', 'full'] as const;
export type AccessLevel = (typeof ACCESS_LEVELS)[number];

export const ACCESS_DESCRIPTIONS: Record<AccessLevel, string> = {
  read: 'Agents can read and search, but not change files or run commands.',
  ask: 'Agents can edit files. Commands and other risky actions need your approval.',
  full: 'Agents can do anything the tools allow, without asking.',
};

export const ACCESS_LABELS: Record<AccessLevel, string> = { read: 'Read only', ask: 'Ask first', full: 'Full access' };

/** Who allowed a call. */
export type Approval = 'rule' | 'panel' | 'client';
