import { create } from 'zustand';
import type { ChannelInput, ChannelName, ChannelResult, DesktopBridge } from '@shared/contract';
import type { ChangeTopic } from '@shared/contract/topics';
import { fromReply } from '@shared/reply';
import { httpBridge } from './http-bridge';

declare global {
  interface Window {
    /** Put there by the desktop app's preload. */
    deckhand?: DesktopBridge;
  }
}

type Revision = ChangeTopic | 'everything';

/** How often each topic has changed. Queries run again when one of theirs does. */
export const useRevisions = create<Partial<Record<Revision, number>>>(() => ({}));

export function refresh(topic: Revision): void {
  useRevisions.setState((revisions) => ({ [topic]: (revisions[topic] ?? 0) + 1 }));
}

export const refreshEverything = (): void => refresh('everything');

export const isDesktop = window.deckhand !== undefined;

const bridge = window.deckhand ?? httpBridge(refreshEverything);
bridge.subscribe(refresh);
// Installing a client or switching a branch gives no event, and happens in another window.
addEventListener('focus', () => (['clients', 'files'] as const).forEach(refresh));

export async function request<Name extends ChannelName>(
  name: Name,
  input: ChannelInput<Name>,
): Promise<ChannelResult<Name>> {
  return fromReply(await bridge.request(name, input)) as ChannelResult<Name>;
}

export function copyText(text: string): Promise<void> {
  return isDesktop ? request('desktop.copyText', { text }) : navigator.clipboard.writeText(text);
}
