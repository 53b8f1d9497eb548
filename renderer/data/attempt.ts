import { create } from 'zustand';
import { describeError, type ErrorInfo } from '@shared/errors';

export const useFailure = create<{ error?: ErrorInfo }>(() => ({}));

/** Runs something that has no place of its own on screen, such as a menu command, and shows it if it fails. */
export function attempt(work: () => Promise<unknown>): void {
  useFailure.setState({ error: undefined });
  work().catch((error: unknown) => useFailure.setState({ error: describeError(error) }));
}
