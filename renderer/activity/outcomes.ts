import { Check, CircleDashed, Hand, type LucideIcon, Minus, Unplug, X } from 'lucide-react';
import type { CallRow } from '@shared/contract/activity';
import type { Tone } from '@shared/contract/server-summary';

export const OUTCOMES: Record<CallRow['outcome'], { label: string; tone: Tone; Icon: LucideIcon }> = {
  running: { label: 'Running', tone: 'busy', Icon: CircleDashed },
  waiting: { label: 'Waiting for approval', tone: 'busy', Icon: Hand },
  succeeded: { label: 'Succeeded', tone: 'good', Icon: Check },
  failed: { label: 'Failed', tone: 'bad', Icon: X },
  unknown: { label: 'Ended', tone: 'quiet', Icon: Minus },
  interrupted: { label: 'Interrupted', tone: 'bad', Icon: Unplug },
};
