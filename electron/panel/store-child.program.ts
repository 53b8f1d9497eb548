import { messageOf } from '@shared/errors';
import type { Release } from '@/platform/storage/process-lock';
import { openInbox } from '@/servers/host/approvals/inbox';
import { sweepDerivedData } from '@/servers/host/derived-data';
import type { StoreCalls } from './children/messages';
import { servePanel, tellParent, whenAskedToStop } from './children/parent.child';
import { followStores } from './store-changes.child';
import { storeHandlers } from './store-handlers.child';

const SWEEP_EVERY_MS = 60 * 60_000;

let closeInbox: Release | undefined;

function setInboxOpen(open: boolean): void {
  try {
    if (!open) closeInbox?.();
    closeInbox = open ? (closeInbox ?? openInbox()) : undefined;
  } catch (error) {
    console.error(`The approvals inbox could not be opened: ${messageOf(error)}`);
  }
}

function query(channel: string, input: unknown): unknown {
  return storeHandlers[channel as keyof typeof storeHandlers](input as never);
}

servePanel({ query, setInboxOpen } satisfies StoreCalls);
whenAskedToStop(() => {});
followStores((topic) => tellParent({ type: 'changed', topic }));
sweepDerivedData();
setInterval(sweepDerivedData, SWEEP_EVERY_MS);
