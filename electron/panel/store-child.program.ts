import { messageOf } from '@shared/errors';
import { toReply } from '@shared/reply';
import type { Release } from '@/platform/storage/process-lock';
import { openInbox } from '@/servers/host/approvals/inbox';
import { sweepDerivedData } from '@/servers/host/derived-data';
import { listenToParent, tellParent, whenAskedToStop } from './children/parent.child';
import { followStores } from './store-changes.child';
import { storeHandlers } from './store-handlers.child';

const SWEEP_EVERY_MS = 60 * 60_000;

let closeInbox: Release | undefined;

function setInbox(open: boolean): void {
  try {
    if (!open) closeInbox?.();
    closeInbox = open ? (closeInbox ?? openInbox()) : undefined;
  } catch (error) {
    console.error(`The approvals inbox could not be opened: ${messageOf(error)}`);
  }
}

listenToParent(async (message) => {
  if (message.type === 'inbox') setInbox(message.open);
  if (message.type !== 'query') return;
  const handler = storeHandlers[message.channel as keyof typeof storeHandlers] as (input: unknown) => unknown;
  tellParent({ type: 'reply', id: message.id, reply: await toReply(() => handler(message.input)) });
});
whenAskedToStop(() => {});
followStores((topic) => tellParent({ type: 'changed', topic }));
tellParent({ type: 'store-ready' });
sweepDerivedData();
setInterval(sweepDerivedData, SWEEP_EVERY_MS);
