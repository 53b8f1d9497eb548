import { useEffect, useRef, useState } from 'react';
import type { ChannelInput, ChannelName, ChannelResult } from '@shared/contract';
import type { ChangeTopic } from '@shared/contract/topics';
import { describeError, type ErrorInfo } from '@shared/errors';
import { request, useRevisions } from './bridge';

/** Neither field is set while the first answer is on its way. */
export interface Query<Data> {
  data?: Data;
  error?: ErrorInfo;
  /** What `data` answers, which with `keepPrevious` may be an earlier input. */
  input?: unknown;
}

/**
 * Asks the core, and again whenever one of `topics` changes. The last answer stays until the next arrives; with
 * `keepPrevious` it also outlasts a change of input. A new `version` asks again too, for what is too costly to follow
 * a topic. One request runs at a time, so bursts cannot pile up.
 */
export function useQuery<Name extends ChannelName>(
  name: Name,
  input: ChannelInput<Name>,
  topics: ChangeTopic[],
  { keepPrevious = false, version = '' } = {},
): Query<ChannelResult<Name>> {
  const key = JSON.stringify([name, input]);
  const revision = useRevisions((all) => [all.everything, ...topics.map((topic) => all[topic])].join());
  const [answer, setAnswer] = useState<Query<ChannelResult<Name>> & { key?: string }>({});
  const requests = useRef(Promise.resolve());

  useEffect(() => {
    let superseded = false;
    requests.current = requests.current.then(async () => {
      if (superseded) return;
      try {
        const asked = JSON.parse(key) as [Name, ChannelInput<Name>];
        setAnswer({ key, input: asked[1], data: await request(...asked) });
      } catch (error) {
        setAnswer({ key, error: describeError(error) });
      }
    });
    return () => void (superseded = true);
  }, [key, revision, version]);

  return keepPrevious || answer.key === key ? answer : {};
}
