import { type ReactNode, useEffect } from 'react';
import { refresh } from '../data/bridge';
import { useQuery } from '../data/use-query';
import { Loaded } from '../ui/loaded';
import { EngineRow } from './engine-row';

const REFRESH_MS = 2000;

/** Every running engine, with those of the chosen workspace first. */
export function Engines({ root }: { root: string }): ReactNode {
  const query = useQuery('engines.list', {}, ['engines']);

  // An engine announces its start, its end and its clients, but not its memory, its progress or a crash.
  const isAnyRunning = Boolean(query.data?.length);
  useEffect(() => {
    if (!isAnyRunning) return undefined;
    const timer = setInterval(() => document.hidden || refresh('engines'), REFRESH_MS);
    return () => clearInterval(timer);
  }, [isAnyRunning]);

  return (
    <section className="card stack" aria-label="Workspace engines">
      <div>
        <h2>Workspace engines</h2>
        <p className="muted">
          An engine is one process that holds a folder’s search index for all the agents working there. It ends by
          itself soon after they leave. Stopping one frees its memory and loses nothing: it starts again with the next
          search.
        </p>
      </div>
      <Loaded query={query}>
        {(engines) =>
          engines.length === 0 ? (
            <p className="no-engines muted">No engine is running. The next search starts one.</p>
          ) : (
            <ul className="list engines">
              {engines
                .toSorted((a, b) => Number(b.root === root) - Number(a.root === root))
                .map((engine) => (
                  <EngineRow key={`${engine.id} ${engine.pid}`} engine={engine} />
                ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}
