import { navigate } from '../data/navigation';

export function showSession(session: string, turn?: number): void {
  navigate({ screen: 'sessions', params: { session, turn: turn?.toString() }, guiding: false });
}
