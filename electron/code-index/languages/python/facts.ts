import { type CliCommand, commandsBy, type Route, variablesBy, type VariableUse } from '../../language-kit/findings';
import type { FactRules } from '../../language-kit/language';
import { fromHeaders, routeAt, routesBy } from '../../language-kit/routes';
import type { Match, SourceText } from '../../language-kit/source-text';

const DECORATED_ROUTES = [
  /@(?!mock\.)\w+\.(?<method>get|post|put|patch|delete|route|websocket)\(\s*['"](?<path>(?:\/[^'"\n]*)?)['"](?:,\s*methods=[[(](?<methods>[^\])]{1,80}))?/g,
];
const ROUTERS = [/\b(?:APIRouter|Blueprint)\((?:[^)]{0,300}?prefix\s*=\s*['"]([^'"\n]*))?/g];

const decoratedRoutes = routesBy(DECORATED_ROUTES, {
  prefixes: [fromHeaders(ROUTERS)],
  verb: ({ method }) => method?.replace('route', 'get'),
});

const DJANGO_ROUTE = /\b(?:re_)?path\(\s*r?['"]\^?(?<path>[^'"\n]*?)\$?['"]\s*,(?:\s*include\((?<list>\w+)\))?/g;
const DJANGO_LIST = /^(\w+)(?::.{1,80})? \+?= \[/gm;
const MOST_NESTING = 8;

/** A list of Django patterns is mounted by the route that includes it; the first, if there are several. */
function djangoRoutes(source: SourceText): Route[] {
  const routes = source.find(DJANGO_ROUTE);
  const lists = source.find(DJANGO_LIST);
  const mounts = new Map(routes.toReversed().map((route) => [route.groups?.list ?? '', route]));
  function prefixesOf({ index }: Match, depth = 0): string[] {
    const mount = mounts.get(lists.findLast((list) => list.index < index)?.[1] ?? ' ');
    return mount && depth < MOST_NESTING ? [...prefixesOf(mount, depth + 1), mount.groups?.path ?? ''] : [];
  }
  return routes
    .filter(({ groups }) => !groups?.list || !new RegExp(`^${groups.list}\\b`, 'm').test(source.text))
    .map((route) => routeAt(route, 'any', [...prefixesOf(route), route.groups?.path ?? '']));
}

const parserCommands = commandsBy([
  /\.add_parser\(\s*['"](?<name>[\w-]+)['"](?:[^)]{0,200}?help\s*=\s*(?<quote>['"])(?<description>.{1,200}?)\k<quote>)?/g,
  /\.(?:add_argument|option)\(\s*(?:['"]-\w['"],\s*)?['"](?<name>--[\w-]+)['"](?:[^)]{0,200}?help\s*=\s*(?<quote>['"])(?<description>[^'"].{0,200}?)\k<quote>)?/g,
  /@\w+\.command\(\s*(?:name\s*=\s*)?['"](?<name>[\w-]+)/g,
  /@\w+\.command\(\)[^]{0,1500}?\bdef (?<name>\w+)/g,
]);

const DJANGO_COMMAND = /^class Command\((?:[^]{0,500}?\n {4}help = \(?\s*(['"])+(.{1,200}?)(?:\1|$))?/gm;

function findCommands(source: SourceText): CliCommand[] {
  const managed = /\/management\/commands\/([a-z]\w*)\.py$/.exec(source.path)?.[1];
  if (!managed) return parserCommands(source);
  return source
    .find(DJANGO_COMMAND)
    .map(({ 2: description, line }) => ({ line, name: `manage.py ${managed}`, description }));
}

const SETTINGS_CLASS = /^class \w+\((?:\w+\.)?BaseSettings\):\r?\n((?:(?:[ \t].*)?\r?\n)*)/gm;

/** Pydantic reads each field of a settings class from the variable of that name. */
function settingsFields(source: SourceText): VariableUse[] {
  if (!source.text.includes('BaseSettings')) return [];
  return source.find(SETTINGS_CLASS).flatMap(({ 1: body = '', line }) => {
    const prefix = /env_prefix\s*=\s*['"](\w+)/.exec(body)?.[1] ?? '';
    return body.split('\n').flatMap((text, index) => {
      const field = /^ {4}(?!model_config)([A-Za-z]\w*): \S/.exec(text)?.[1];
      return field ? [{ line: line + index + 1, name: (prefix + field).toUpperCase() }] : [];
    });
  });
}

export const facts: FactRules = {
  routes: [(source) => (source.text.includes('urlpatterns') ? djangoRoutes(source) : decoratedRoutes(source))],
  commands: [findCommands],
  variables: [
    variablesBy([
      /(?:getenv\(|environ\.get\(|environ\[)\s*['"](\w+)['"](?!\]\s*=[^=]|\s*[+%])/g,
      // django-environ, and helpers such as `env_bool`.
      /env(?<=\b(?:get_)?env)(?!iron)\w{0,12}(?:\.(?:str|bool|int|float|list|json|url|db))?\(\s*['"]([A-Z][A-Z\d_]+)['"](?!\s*[+%])/g,
    ]),
    settingsFields,
  ],
  testCases: [/def test\w*\(/g],
  disabledTests: [/@(?:\w+\.)*(?:skip|xfail|XFAIL|SKIP|expectedFailure)\b/g],
  programStarts: [/if __name__ == ['"]__main__['"]/g, /= (?:FastAPI|Flask|get_[aw]sgi_application)\(/g],
  swallowedErrors: [/except(?: (?:Base)?Exception)?:\s+pass\b/g],
};
