import type { ToolTimeout } from './common/client-description';
import { isTable, type Table } from './editors/editor';

/** Several times our longest call with its approvals, and the most that Cline takes. */
const TIMEOUT_SECONDS = 3600;

/**
 * The timeout that an entry should have: the user's if they chose one, else ours.
 * `isUpToDate` says that we have given this entry ours, so that any value in it now is a choice.
 */
export function timeoutFor(setting: ToolTimeout | undefined, existing: unknown, isUpToDate: boolean): Table {
  if (!setting) return {};
  const { key, unit, formerly } = setting;
  const found = isTable(existing) ? existing[key] : undefined;
  const isChosen = found !== undefined && (isUpToDate || found !== formerly);
  return { [key]: isChosen ? found : TIMEOUT_SECONDS * (unit === 'seconds' ? 1 : 1000) };
}
