import { useEffect, useRef } from 'react';
import { noticeOf } from '@shared/contract/approval-notice';
import type { ApprovalRequest } from '@shared/contract/approvals';
import { isDesktop } from '../data/bridge';
import { navigate } from '../data/navigation';
import { useQuery } from '../data/use-query';

const NONE: ApprovalRequest[] = [];

/** The desktop app notifies by itself. */
export const browserNotifications = (): NotificationPermission | undefined =>
  isDesktop ? undefined : window.Notification?.permission;

function notify(request: ApprovalRequest): void {
  const { title, body } = noticeOf(request);
  new Notification(title, { body, tag: `approval-${request.id}` }).addEventListener('click', () => {
    window.focus();
    navigate({ screen: 'approvals', guiding: false });
  });
}

/** The requests that wait. It also counts them in the title and announces new ones, for a tab in the background. */
export function useWaitingApprovals(): ApprovalRequest[] {
  const waiting = useQuery('approvals.waiting', {}, ['approvals']).data ?? NONE;
  const newestSeen = useRef(0);
  useEffect(() => {
    document.title = waiting.length > 0 ? `(${waiting.length}) Deckhand` : 'Deckhand';
    const added = waiting.filter(({ id }) => id > newestSeen.current);
    newestSeen.current = added.at(-1)?.id ?? newestSeen.current;
    if (browserNotifications() === 'granted' && !document.hasFocus()) added.forEach(notify);
  }, [waiting]);
  return waiting;
}
