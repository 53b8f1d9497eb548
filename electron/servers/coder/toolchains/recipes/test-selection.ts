import { parse } from 'node:path';

// These runners select tests by name, so a path has to be turned into one.

export function cargoSelection(path = ''): { target: string[]; module?: string } {
  const integration = /(?:^|\/)tests\/([\w-]+)(?:\.rs|\/|$)/.exec(path)?.[1];
  if (integration) return { target: [`--test=${integration}`] };
  const module = /(?:^|\/)src\/(?!lib\.rs|main\.rs)(\w[\w/]*?)(?:\/mod)?(?:\.rs)?$/.exec(path)?.[1];
  return { target: [], module: module && `${module.replaceAll('/', '::')}::` };
}

/** A file stands for its class, and a folder for its package. */
export function mavenSelection(path = '', name?: string): string {
  const classes = /\.\w+$/.test(path) ? parse(path).name : /src\/test\/\w+\/(.+)/.exec(path)?.[1]?.concat('/**/*');
  return classes || name ? `${classes ?? '*'}${name ? `#*${name}*` : ''}` : '';
}
