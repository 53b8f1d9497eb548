import type { ReactNode } from 'react';
import type { Tone } from '@shared/contract/server-summary';

export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <output className={`status ${tone}`}>{children}</output>;
}
