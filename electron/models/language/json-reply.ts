import { parseJson } from '@/platform/text/strings';

/** The JSON object in a reply, which models like to wrap in a fence or a sentence. */
export function jsonIn(text: string): unknown {
  const answer = text.slice(text.lastIndexOf('</think>') + 1);
  return parseJson(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
}
