import { namesProxy } from './proxy';

/** `fetch`, through the environment's proxy where one applies. */
export async function fetchOutside(url: string, init: RequestInit): Promise<Response> {
  if (!namesProxy()) return fetch(url, init);
  return (await import('./proxy-tunnel')).fetchByRoute(url, init);
}
