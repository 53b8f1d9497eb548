import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ScreenId } from '@shared/screens';

export type Params = Record<string, string | undefined>;

interface Navigation {
  screen: ScreenId;
  /** What the screen shows, such as the chosen entry. Each screen names its own. */
  params: Params;
  /** The workspace that screens show; the default one if this is not among them. */
  root?: string;
  /** Whether the first-run steps are on screen. */
  guiding: boolean;
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ screen: 'overview', params: {}, guiding: false }), {
    name: 'navigation',
    partialize: ({ screen, root, guiding }) => ({ screen, root, guiding }),
  }),
);

/** Going to a screen or a workspace drops the parameters of the last one. */
export function navigate(to: Partial<Navigation>): void {
  useNavigation.setState({ params: {}, ...to });
}

export const useParams = (): Params => useNavigation(({ params }) => params);

export function setParams(changes: Params): void {
  useNavigation.setState(({ params }) => ({ params: { ...params, ...changes } }));
}

export function showSession(session: string, turn?: number): void {
  navigate({ screen: 'sessions', params: { session, turn: turn?.toString() }, guiding: false });
}
