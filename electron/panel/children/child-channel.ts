import type { ChildProcess } from 'node:child_process';
import type { ChildMessage, ParentMessage } from '@shared/child-messages';

export function tell(child: ChildProcess, message: ParentMessage): void {
  // A child that has died is reported by its exit, not by this write.
  if (child.connected) child.send(message, () => {});
}

export function nextMessage<Type extends ChildMessage['type']>(
  child: ChildProcess,
  type: Type,
): Promise<Extract<ChildMessage, { type: Type }>> {
  return new Promise((resolve) => {
    child.on('message', function listener(message: ChildMessage) {
      if (message.type !== type) return;
      child.off('message', listener);
      resolve(message as Extract<ChildMessage, { type: Type }>);
    });
  });
}
