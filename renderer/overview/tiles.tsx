import type { ReactNode } from 'react';
import { ACCESS_LABELS } from '@shared/access';
import { CHILD_STATES, summarizeServers, type Tone } from '@shared/contract/server-summary';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { isInFlight } from '@shared/jobs';
import { plural } from '@shared/plural';
import type { ScreenId } from '@shared/screens';
import { navigate } from '../data/navigation';
import { type Query, useQuery } from '../data/use-query';
import { Ago } from '../ui/time';

interface Reading {
  tone: Tone;
  value: string;
  note: ReactNode;
}

interface TileProps<Data> {
  title: string;
  screen: ScreenId;
  query: Query<Data>;
  read(data: Data): Reading;
}

function Tile<Data>({ title, screen, query: { data, error }, read }: TileProps<Data>): ReactNode {
  const reading: Reading | undefined = data
    ? read(data)
    : error && { tone: 'bad', value: 'Unknown', note: error.message };
  return (
    <button type="button" className="card tile" onClick={() => navigate({ screen })}>
      <span className="muted small">{title}</span>
      {reading ? <strong className={`status ${reading.tone}`}>{reading.value}</strong> : <span className="skeleton" />}
      <span className="muted small clip">{reading?.note}</span>
    </button>
  );
}

export function Tiles({ workspace: { root, access } }: { workspace: WorkspaceView }): ReactNode {
  return (
    <div className="tiles">
      <Tile
        title="Servers"
        screen="servers"
        query={useQuery('servers.list', {}, ['servers'])}
        read={(view) => {
          const workspaces = view.workspaces.filter((servers) => servers.root === root);
          const { text, tone } = summarizeServers({ ...view, workspaces });
          const [{ url, http } = {}] = workspaces;
          const httpState =
            view.httpMode && http ? `HTTP: ${CHILD_STATES[http.state].label.toLowerCase()}` : 'HTTP is off';
          return { tone, value: text.replace(/(?<=\d) servers?/, ''), note: url ?? httpState };
        }}
      />
      <Tile
        title="Search index"
        screen="jobs"
        query={useQuery('index.status', { root }, ['jobs', 'index'])}
        read={({ index, job }) => {
          if (index) {
            return {
              tone: 'good',
              value: plural(index.files, 'file'),
              note: (
                <>
                  Updated <Ago at={index.indexedAt} />
                </>
              ),
            };
          }
          if (job && isInFlight(job)) return { tone: 'busy', value: `Indexing, ${job.percent}%`, note: job.summary };
          return {
            tone: job?.error ? 'bad' : 'quiet',
            value: 'Not indexed',
            note: job?.error?.message ?? 'Start a job',
          };
        }}
      />
      <Tile
        title="Clients"
        screen="clients"
        query={useQuery('clients.list', {}, ['clients'])}
        read={(clients) => {
          const named = (...states: string[]): string[] => [
            ...new Set(clients.filter(({ state }) => states.includes(state)).map(({ name }) => name)),
          ];
          const [connected, broken] = [named('configured'), named('moved', 'incomplete', 'unreadable')];
          const value = connected.length > 0 ? `${connected.length} connected` : 'None connected';
          if (broken.length > 0) return { tone: 'busy', value, note: `Check ${broken.join(', ')}` };
          return { tone: connected.length > 0 ? 'good' : 'quiet', value, note: connected.join(', ') || 'Connect one' };
        }}
      />
      <Tile
        title="Access"
        screen="tools"
        query={{ data: access }}
        read={(level) => ({
          tone: level === 'full' ? 'busy' : 'good',
          value: ACCESS_LABELS[level],
          note: { read: 'No edits, no commands', ask: 'Commands need approval', full: 'Nothing needs approval' }[level],
        })}
      />
    </div>
  );
}
