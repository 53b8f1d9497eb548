import { app, Notification } from 'electron';
import { noticeOf } from '@shared/contract/approval-notice';
import type { ApprovalRequest } from '@shared/contract/approvals';
import { currentWindow, drawAttention, showPage } from './window';

/** Held here, because a notification that is garbage-collected no longer reports a click. */
const announced = new Map<number, Notification | undefined>();

// On Windows even `isSupported` puts the running program in the Start Menu, which for a checkout is bare Electron.
export const canNotify = (): boolean => (app.isPackaged || process.platform !== 'win32') && Notification.isSupported();

function announce(request: ApprovalRequest): void {
  announced.set(request.id, undefined);
  if (currentWindow()?.isFocused()) return;
  if (!canNotify()) return drawAttention();
  const notification = new Notification(noticeOf(request))
    .on('click', () => showPage('approvals'))
    // As it does for an unsigned app on macOS, and wherever notifications are switched off or have no service.
    .on('failed', () => announced.has(request.id) && drawAttention());
  announced.set(request.id, notification);
  notification.show();
}

/** One notification for each new request, or else the window, taken back once it no longer waits. */
export function notifyOf(waiting: ApprovalRequest[]): void {
  for (const [id, notification] of announced) {
    if (waiting.some((request) => request.id === id)) continue;
    notification?.close();
    announced.delete(id);
    if (waiting.length === 0) currentWindow()?.flashFrame(false);
  }
  for (const request of waiting) if (!announced.has(request.id)) announce(request);
}
