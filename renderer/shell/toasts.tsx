import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApprovalRequest } from '@shared/contract/approvals';
import { useFailure } from '../data/attempt';
import { navigate, useNavigation } from '../data/navigation';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';

export function Toasts({ waiting }: { waiting: ApprovalRequest[] }): ReactNode {
  const { error } = useFailure();
  const showsInbox = useNavigation(({ screen, guiding }) => !guiding && ['approvals', 'overview'].includes(screen));
  const [first] = waiting;
  return (
    <aside className="toasts stack" aria-label="Notifications" aria-live="polite">
      <ErrorNotice error={error}>
        <Button onClick={() => useFailure.setState({ error: undefined })}>Dismiss</Button>
      </ErrorNotice>
      {first && !showsInbox && (
        <div className="notice busy row">
          <ShieldAlert />
          <p className="grow">
            <strong>{first.client}</strong> wants to use <code>{first.tool}</code>
            {waiting.length > 1 && `, and ${waiting.length - 1} more wait`}
          </p>
          <Button onClick={() => navigate({ screen: 'approvals', guiding: false })}>Review</Button>
        </div>
      )}
    </aside>
  );
}
