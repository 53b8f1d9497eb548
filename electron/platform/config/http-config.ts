import type { HttpSources } from '@shared/contract/servers';
import { DEFAULT_HTTP_OPTIONS, type HttpOptions } from '@shared/http-options';
import type { HttpOverrides } from '@shared/http-schema';
import type { ProjectConfig } from './project-config';

/** Takes each option from `overrides` (flags or the panel), else the config file, else the default. */
export function resolveHttpOptions(
  overrides: HttpOverrides,
  { serve: { http: file } }: Pick<ProjectConfig, 'serve'>,
): { options: HttpOptions; sources: HttpSources } {
  const options = { ...DEFAULT_HTTP_OPTIONS };
  const sources = {} as HttpSources;
  for (const key of Object.keys(options) as (keyof HttpOptions)[]) {
    Object.assign(options, { [key]: overrides[key] ?? file[key] ?? options[key] });
    sources[key] = overrides[key] !== undefined ? 'override' : file[key] !== undefined ? 'file' : 'default';
  }
  return { options, sources };
}
