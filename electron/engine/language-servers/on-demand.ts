import { lazy } from '@shared/lazy';
import type { ServerQueries } from './queries';
import type { OnChange, Unanswered } from './requests';

let loaded: (() => Promise<ServerQueries>) | undefined;

/** Only an engine runs language servers. It loads their code at the first need. */
export function allowLanguageServers(root: string, onChange: OnChange): void {
  loaded = lazy(async () => (await import('./queries')).serverQueries(root, onChange));
}

export async function askLanguageServer(name: keyof ServerQueries, input: unknown[]): Promise<unknown> {
  if (!loaded)
    return { state: 'failed', reason: 'It runs in the workspace engine, which cannot run here.' } satisfies Unanswered;
  return ((await loaded())[name] as (...given: unknown[]) => unknown)(...input);
}
