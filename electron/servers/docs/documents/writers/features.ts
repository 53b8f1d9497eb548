import { groupBy } from '@shared/groups';
import { keyDefinitions } from '../../analysis/descriptions';
import { findingsIn, type Project } from '../../analysis/project';
import type { SourceFile } from '../../analysis/source-files';
import { type Claim, claim, firstOf, list, paragraph, type Section, section } from '../section';
import { code, described, quote } from '../wording';
import { definitionClaim, largestFirst } from './common';

const FEATURE_HEADING =
  /^(?!.*(contribut|request|planned|upcoming|future|missing|unsupported|\bnot\b|n't|non-)).*(features|highlights|capabilities|overview|^why |what .* (does|do))/i;

function byFile(findings: (Claim & { path: string })[], perFile: number): Claim[] {
  return largestFirst(groupBy(findings, ({ path }) => path)).map(([path, claims]) =>
    claims.length === 1
      ? claim(claims[0].text, claims[0].at)
      : claim(
          code(path),
          undefined,
          firstOf(
            claims.map(({ text, at }) => ({ text, at })),
            perFile,
          ),
        ),
  );
}

export function features({ readme, product, manifests }: Project): Section[] {
  const stated = readme.filter(({ kind, heading, text }) => kind === 'item' && text && FEATURE_HEADING.test(heading));
  const routes = findingsIn(product, ({ facts }) => facts.routes).map((route) => ({
    path: route.path,
    ...claim(described(code(`${route.method} ${route.url}`), route.description, 100), route),
  }));
  const defined = findingsIn(product, ({ facts }) => facts.commands);
  // Where there are subcommands, they say more than their options do.
  const subcommands = defined.filter(({ name }) => !name.startsWith('-'));
  const commands = (subcommands.length > 1 ? subcommands : defined).map((command) => ({
    path: command.path,
    ...claim(described(code(command.name), command.description, 120), command),
  }));
  const isOffered = ({ path, facts }: SourceFile) => !facts.routes && !/(^|\/)(internal\/|_[a-z])/.test(path);
  const api = keyDefinitions(product.filter(isOffered)).filter(({ doc, exported }) => doc && exported);
  const programs = manifests
    .flatMap((manifest) => manifest.programs)
    .map((program) => claim(`Installs the command ${code(program.name)}`, program));
  return [
    section(
      "In the README's words",
      list(
        stated.map((item) => claim(quote(item.text, 160), item)),
        12,
      ),
    ),
    section(
      'HTTP routes',
      list(byFile(routes, 12), 12, 'A prefix that another file adds when it mounts a router is not shown.'),
    ),
    section('Commands and options', list([...programs, ...byFile(commands, 12)], 12)),
    section('Main public definitions', list(api.slice(0, 12).map(definitionClaim), 12)),
    section(
      'Routes and commands',
      routes.length + commands.length + programs.length === 0 &&
        paragraph('No HTTP route or command-line interface was recognised in the product code.'),
    ),
  ];
}
