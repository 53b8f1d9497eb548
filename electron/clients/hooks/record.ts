import type { SessionEvent } from '@/history/sessions/events';

export async function record(_event: SessionEvent): Promise<void> {}
