import { useState } from 'react';
import { siteKey, siteOf } from '@shared/contract/client-sites';
import type { Handshake, Site } from '@shared/contract/clients';
import { describeError, type ErrorInfo } from '@shared/errors';
import { request } from '../data/bridge';

/** Neither field is set while the handshake runs. */
export interface Check {
  handshake?: Handshake;
  error?: ErrorInfo;
}

export interface Checks {
  of(site: Site): Check | undefined;
  verify(site: Site): void;
  forget(site: Site): void;
}

/** The latest handshake with each client's entry. */
export function useChecks(): Checks {
  const [checks, setChecks] = useState<Record<string, Check | undefined>>({});
  const put = (site: Site, check?: Check): void => setChecks((all) => ({ ...all, [siteKey(site)]: check }));
  return {
    of: (site) => checks[siteKey(site)],
    forget: (site) => put(site),
    verify(site) {
      put(site, {});
      request('clients.verify', siteOf(site)).then(
        (handshake) => put(site, { handshake }),
        (error: unknown) => put(site, { error: describeError(error) }),
      );
    },
  };
}
