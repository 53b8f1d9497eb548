import type { ReactNode } from 'react';
import { useQuery } from '../data/use-query';
import { ErrorNotice, withCode } from '../ui/notice';
import { Status } from '../ui/status';

export function LanguageServers({ root }: { root: string }): ReactNode {
  const { data = [], error } = useQuery('tools.languageServers', { root }, ['settings', 'activity']);
  if (error) return <ErrorNotice error={error} />;
  return (
    data.length > 0 && (
      <section className="stack tight" aria-label="Language servers">
        <h3 className="muted small">Language servers</h3>
        <dl className="language-servers">
          {data.map((view) => (
            <div key={view.languages}>
              <dt>{view.languages}</dt>
              <dd>
                {view.state === 'missing' ? (
                  <>
                    <Status tone="bad">Not installed</Status>
                    <p className="muted">{withCode(view.install)}.</p>
                  </>
                ) : (
                  <Status tone="good">
                    {view.server} {view.state === 'running' ? 'is running' : 'is installed'}
                  </Status>
                )}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    )
  );
}
