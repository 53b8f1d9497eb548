import type { ChildState, ServersView } from './servers';

export type Tone = 'good' | 'busy' | 'bad' | 'quiet';

export const CHILD_STATES: Record<ChildState, { label: string; tone: Tone }> = {
  stopped: { label: 'Stopped', tone: 'quiet' },
  starting: { label: 'Starting', tone: 'busy' },
  running: { label: 'Running', tone: 'good' },
  unresponsive: { label: 'Not responding', tone: 'bad' },
  restarting: { label: 'Restarting', tone: 'busy' },
  stopping: { label: 'Stopping', tone: 'busy' },
  failed: { label: 'Cannot start', tone: 'bad' },
  'crash-loop': { label: 'Keeps crashing', tone: 'bad' },
};

/** One line on all servers, for the tray and the sidebar. */
export function summarizeServers({ workspaces, store }: ServersView): { text: string; tone: Tone } {
  const states = workspaces.flatMap(({ stdio, http }) => [stdio.state, http.state]);
  const tones = states.map((state) => CHILD_STATES[state].tone);
  const count = (tone: Tone): number => tones.filter((each) => each === tone).length;
  const servers = (tone: Tone): string => `${count(tone)} ${count(tone) === 1 ? 'server' : 'servers'}`;
  if (count('bad')) return { text: `${servers('bad')} down`, tone: 'bad' };
  if (CHILD_STATES[store.state].tone === 'bad') return { text: 'The data service is down', tone: 'bad' };
  if (count('busy'))
    return { text: `${servers('busy')} ${states.includes('stopping') ? 'stopping' : 'starting'}`, tone: 'busy' };
  if (count('good')) return { text: `${servers('good')} running`, tone: 'good' };
  return { text: 'No servers running', tone: 'quiet' };
}
