import { commandsBy, EMPTY_CATCH, variablesBy, type VariableUse } from '../../language-kit/findings';
import type { FactRules } from '../../language-kit/language';
import { fromHeaders, routesBy } from '../../language-kit/routes';
import { DOUBLE, type Lexer, lexer, SINGLE, SLASHES, type SourceText } from '../../language-kit/source-text';

const TEMPLATE = '`(?:[^`\\\\]|\\\\[^])*`?';
const REGEX = String.raw`(?<=[(,=:[!&|?] ?|  )/(?![/* >])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,300}/`;

export const SCRIPT_LEXER: Lexer = {
  ...lexer(SLASHES, DOUBLE, SINGLE, TEMPLATE, REGEX),
  isInterpolated: (opening, before) => opening === '`' && /\$\{[^}]*$/.test(before),
};

/** The receiver's name and a following argument tell a route from a call of an HTTP client or a map. */
const ROUTES = [
  /\b(?:app|server|fastify|routes?|\w*[rR]outer)\.(?<method>get|post|put|patch|delete|all)\(\s*['"`](?<path>\/[^'"`\n]*)['"`]\s*,/g,
  /@(?<method>Get|Post|Put|Patch|Delete|All)\((?:['"](?<path>[^'"\n]*)['"])?\)/g,
];
const CONTROLLERS = [/@Controller\((?:['"]([^'"\n]*))?/g];

const DESTRUCTURED = /\{([^{}]{1,500})\}\s*=\s*process\.env\b(?!\.)/g;

function destructured(source: SourceText): VariableUse[] {
  if (!source.text.includes('= process.env')) return [];
  return source
    .find(DESTRUCTURED)
    .flatMap(({ 1: names = '', line }) =>
      [...names.matchAll(/(?:^|,)\s*([A-Za-z_]\w*)/g)].map(([, name = '']) => ({ line, name })),
    );
}

export const SCRIPT_FACTS: FactRules = {
  routes: [routesBy(ROUTES, { prefixes: [fromHeaders(CONTROLLERS)] })],
  commands: [
    commandsBy([
      /(?<=\.)command\(\s*['"`](?<name>[a-z][\w:-]*)[^'"`\n]*['"`](?:(?:\s*\)\s*\.description\(|,)\s*(?<quote>['"`])(?<description>.{1,200}?)\k<quote>)?/g,
      /(?<=\.)(?:option|requiredOption)\(\s*['"](?:-\w,? )?(?<name>--[\w-]+)[^'"\n]*['"](?:,\s*(?<quote>['"`])(?<description>.{1,200}?)\k<quote>)?/g,
    ]),
  ],
  variables: [
    variablesBy([
      // Vite sets five names of `import.meta.env` itself.
      /\b(?:process|import\.meta(?!\.env\.(?:MODE|BASE_URL|PROD|DEV|SSR)\b)|Bun)\.env\??(?:\.|\[['"`])([A-Za-z_]\w*)\b(?![($]|['"`]?\]?\s*=[^=])/g,
      /\bDeno\.env\.get\(['"](\w+)/g,
    ]),
    destructured,
  ],
  testCases: [
    /(?<![\w.$])(?:it|test)(?:\.(?:only|concurrent|serial))?\(\s*['"`]|(?<![\w.$])(?:it|test)\.(?:each|for|skipIf|runIf)\b/g,
  ],
  disabledTests: [/\b(?:(?:it|test|describe)\.(?:skip|todo|fixme)|xit|xdescribe)\(\s*['"`]/g],
  programStarts: [/\b(?:app|server)\.listen\(|\bcreateRoot\(|\.mount\(['"]#|\bNestFactory\.create\b/g],
  swallowedErrors: [EMPTY_CATCH],
};
