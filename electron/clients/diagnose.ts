import { siteLabel, siteOf } from '@shared/contract/client-sites';
import type { ClientStatus, Handshake, Site } from '@shared/contract/clients';
import { describeError, type ErrorInfo } from '@shared/errors';
import { verifyClient } from './verify';

export interface Diagnosis extends Site {
  name: string;
  configPath: string | undefined;
  result: 'connected' | 'outdated' | 'moved' | 'broken' | 'not-connected';
  handshake?: Handshake;
  error?: ErrorInfo | undefined;
  /** Whether writing the set-up again would change anything. */
  repairable: boolean;
}

/** Judges a client by its files and by a real handshake. */
export async function diagnose(status: ClientStatus): Promise<Diagnosis> {
  const { state, configPath, error } = status;
  const repairable = ['CLIENT_MOVED', 'CLIENT_INCOMPLETE', 'CLIENT_OUTDATED'].includes(error?.code ?? '');
  const known = { ...siteOf(status), name: siteLabel(status.name, status), configPath, repairable };
  if (state === 'absent') return { ...known, result: 'not-connected' };
  if (error?.code === 'CLIENT_OUTDATED') return { ...known, result: 'outdated', error };
  if (state === 'unreadable' || state === 'incomplete') return { ...known, result: 'broken', error };
  try {
    const handshake = await verifyClient(status);
    return { ...known, result: state === 'moved' ? 'moved' : 'connected', handshake, error };
  } catch (failure) {
    return { ...known, result: state === 'moved' ? 'moved' : 'broken', error: error ?? describeError(failure) };
  }
}
