import { type Ask, engineOf } from '@/engine/client';
import type { Session } from './session';

/** The engine of `root`, of which this caller is a user for as long as its connection lasts. */
export const sessionEngine = ({ id, client, closed }: Session, root: string): Ask =>
  engineOf(root, { id, name: client.name(), closed });
