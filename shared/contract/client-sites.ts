import type { Choices, ClientStatus, Site } from './clients';

export const siteOf = ({ id, scope, root }: Site): Site => ({ id, scope, ...(scope === 'project' && { root }) });

export const siteKey = (site: Site): string => Object.values(siteOf(site)).join(' ');

export function siteLabel(name: string, { scope, root }: Site): string {
  return { user: name, project: `${name} in ${root?.split(/[/\\]/).at(-1)}`, wsl: `${name} on Windows` }[scope];
}

export function canBeSetUp({ offers }: ClientStatus, scope: Site['scope'], transport?: Choices['transport']): boolean {
  return offers.scopes.includes(scope) && (transport !== 'http' || offers.http);
}
