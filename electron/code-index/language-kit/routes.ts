import type { Finder, Route } from './findings';
import type { Match, SourceText } from './source-text';

/** Everything that the same file puts before a route's own path, outermost first. */
export type Prefixes = (source: SourceText) => (route: Match) => string[];

interface RouteRules {
  prefixes?: Prefixes[];
  /** The method, where a match spells it in a way of its own. */
  verb?(groups: Partial<Record<string, string>>): string | undefined;
  /** The parts of the path, where they are more than the prefixes and the group `path`. */
  parts?(source: SourceText, route: Match, prefixes: string[]): string[];
}

export function routeAt({ line }: Match, verb: string, parts: string[]): Route {
  const method = (verb.match(/\w+/g) ?? []).join(',').replace(/^(all|handle.*)$/i, 'any');
  return { line, method: method.toUpperCase(), url: `/${parts.filter(Boolean).join('/')}`.replace(/\/+/g, '/') };
}

/** Each pattern may have the groups `path`, `method`, and `methods` for a list of them. */
export function routesBy(patterns: RegExp[], { prefixes = [], verb, parts }: RouteRules = {}): Finder<Route> {
  return (source) => {
    const matches = source.findAll(patterns);
    if (matches.length === 0) return [];
    const finders = prefixes.map((finder) => finder(source));
    return matches.map((match) => {
      const { method = 'any', methods, path = '' } = match.groups ?? {};
      const before = finders.flatMap((find) => find(match));
      const written = methods?.match(/\w/) ? methods : (verb?.(match.groups ?? {}) ?? method);
      return routeAt(match, written, parts?.(source, match, before) ?? [...before, path]);
    });
  };
}

/** A controller or router whose prefix, the first group, holds for the routes that follow it. */
export function fromHeaders(patterns: RegExp[]): Prefixes {
  return (source) => {
    const headers = source.findAll(patterns);
    return ({ index }) => [headers.findLast((header) => header.index < index)?.[1] ?? ''];
  };
}

/** The blocks that a route is indented under, outermost first. A pattern has the groups `prefix` and `kind`. */
export function blocksAroundRoutes(source: SourceText, patterns: RegExp[]) {
  const indentOf = (line: number) => source.line(line).search(/\S/);
  const blocks = source.findAll(patterns).map(({ 0: opening, line: first, groups: { kind, prefix = '' } = {} }) => {
    const line = first + opening.split('\n').length - 1;
    const indent = indentOf(line);
    let end = line + 1;
    while (source.line(end) && (indentOf(end) < 0 || indentOf(end) > indent)) end += 1;
    return { line, end, kind, prefix };
  });
  return (route: Match) => blocks.filter(({ line, end }) => line < route.line && route.line < end);
}

/** A block whose prefix holds for the routes indented under it. */
export function fromBlocks(patterns: RegExp[]): Prefixes {
  return (source) => {
    const around = blocksAroundRoutes(source, patterns);
    return (route) => around(route).map(({ prefix }) => prefix);
  };
}
