import { posix } from 'node:path';
import type { Ecosystem } from '../../language-kit/ecosystem';
import { entriesAt, textAt, textsAt } from '../../language-kit/loose-data';
import { declared, type Dependency, type ManifestDetails } from '../../language-kit/manifest';
import type { TextFile } from '../../language-kit/text-file';

const REQUIREMENT = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:([<>=!~(][^;#\\]*)|[;#@\\]|$)/;
const DEVELOPMENT = /(?<![a-z])(dev(el\w*)?|test\w*|lint\w*|docs?|documentation|ci|typ(es?|ing|echeck)|mypy)(?![a-z])/i;

function requirements(file: TextFile, specifications: string[], development: boolean): Dependency[] {
  return specifications.flatMap((text) => {
    const [, name, version = ''] = REQUIREMENT.exec(text) ?? [];
    const line =
      file.lines.findIndex((source) => [`"${text}"`, `'${text}'`].some((quoted) => source.includes(quoted))) + 1;
    return name ? [{ name, version: version.trim(), development, ...file.find(name, line || 1) }] : [];
  });
}

/** Poetry and Pipenv write a table of name and version. */
function table(file: TextFile, entries: [string, unknown][], development: boolean): Dependency[] {
  const start = file.find(/^\[.*(dependencies|packages)\]/).line;
  return entries
    .filter(([name]) => name !== 'python')
    .map(([name, value]) => ({
      name,
      version: textAt(value) ?? textAt(value, 'version') ?? '',
      development,
      ...file.find(name, start),
    }));
}

function readPyproject(file: TextFile): ManifestDetails {
  const toml = file.toml();
  const field = (key: string) => textAt(toml, 'project', key) ?? textAt(toml, 'tool', 'poetry', key);
  const poetry = (...keys: string[]) => entriesAt(toml, 'tool', 'poetry', ...keys);
  return {
    name: field('name'),
    version: field('version'),
    description: field('description'),
    license: field('license'),
    runtimes: declared(
      file,
      'Python',
      field('requires-python') ?? textAt(toml, 'tool', 'poetry', 'dependencies', 'python'),
      /^(requires-)?python\s*=/,
    ),
    dependencies: [
      ...requirements(file, textsAt(toml, 'project', 'dependencies'), false),
      ...table(file, poetry('dependencies'), false),
      ...entriesAt(toml, 'project', 'optional-dependencies').flatMap(([group, list]) =>
        requirements(file, textsAt(list), DEVELOPMENT.test(group)),
      ),
      ...entriesAt(toml, 'dependency-groups').flatMap(([, list]) => requirements(file, textsAt(list), true)),
      ...requirements(file, textsAt(toml, 'tool', 'uv', 'dev-dependencies'), true),
      ...table(
        file,
        [...poetry('dev-dependencies'), ...poetry('group').flatMap(([, group]) => entriesAt(group, 'dependencies'))],
        true,
      ),
    ],
    programs: [...entriesAt(toml, 'project', 'scripts'), ...poetry('scripts')].map(([name, target]) => ({
      name,
      value: textAt(target) ?? '',
      ...file.find(name, file.find(/^\[.*scripts\]/).line),
    })),
    tools: entriesAt(toml, 'tool').flatMap(([name]) =>
      declared(file, name, name, new RegExp(`^\\[+tool\\.${name.replace(/\W/g, '.')}\\b`)),
    ),
  };
}

function readPipfile(file: TextFile): ManifestDetails {
  const toml = file.toml();
  return {
    runtimes: declared(file, 'Python', textAt(toml, 'requires', 'python_version'), 'python_version'),
    dependencies: [
      ...table(file, entriesAt(toml, 'packages'), false),
      ...table(file, entriesAt(toml, 'dev-packages'), true),
    ],
  };
}

function readRequirements(file: TextFile): ManifestDetails {
  const development = DEVELOPMENT.test(file.path);
  const dependencies = [...file.matches(REQUIREMENT)].map(({ groups: [name = '', version = ''], ...place }) => ({
    name,
    version: version.trim(),
    development,
    ...place,
  }));
  return { dependencies };
}

/** `setup.py` is a program, so only the literal arguments of `setup()` are read. */
function readSetupPy(file: TextFile): ManifestDetails | undefined {
  const start = file.text.search(/^\s*(?:setuptools\.)?setup\(/m);
  if (start < 0) return undefined;
  const call = file.text.slice(start);
  const argument = (key: string) => new RegExp(`\\b${key}\\s*=\\s*(['"])(.+?)\\1`).exec(call)?.[2];
  const strings = (key: string) => {
    const list = new RegExp(`\\b${key}['"]?\\s*[=:]\\s*\\[((?:[^\\][]|\\[[^\\]]*\\])*)\\]`).exec(call)?.[1] ?? '';
    return [...list.matchAll(/(['"])(.+?)\1/g)].map((match) => match[2] ?? '');
  };
  return {
    name: argument('name'),
    version: argument('version'),
    description: argument('description'),
    license: argument('license'),
    runtimes: declared(file, 'Python', argument('python_requires'), 'python_requires'),
    dependencies: [
      ...requirements(file, strings('install_requires'), false),
      ...requirements(file, strings('tests_require'), true),
    ],
    programs: strings('console_scripts').flatMap((entry) => {
      const [name = '', target] = entry.split(/\s*=\s*/);
      return declared(file, name, target, entry);
    }),
  };
}

export const packaging: Ecosystem = {
  name: 'Python',
  manifests: [
    [/(^|\/)pyproject\.toml$/, readPyproject],
    [/(^|\/)setup\.py$/, readSetupPy],
    [/(^|\/)Pipfile$/, readPipfile],
    [/(^|\/)([\w-]*requirements[\w.-]*|requirements\/[\w-]+)\.txt$/, readRequirements],
  ],
  lockFiles: { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'Pipfile.lock': 'pipenv' },
  commands(manifest, { lockedBy: tool }) {
    if (manifest.path.endsWith('.txt')) return { install: `pip install -r ${posix.basename(manifest.path)}` };
    const install = tool ? `${tool} ${tool === 'uv' ? 'sync' : 'install'}` : manifest.name && 'pip install -e .';
    const usesPytest = [...manifest.dependencies, ...manifest.tools].some(({ name }) => name === 'pytest');
    return { install, test: usesPytest ? `${tool ? `${tool} run ` : ''}pytest` : undefined };
  },
  launchers: ({ matching, uses }) =>
    (uses(/^django$/i) ? matching(/^([^/]+\/)?manage\.py$/) : []).map((path) => ({
      path,
      folder: posix.dirname(path),
      commands: { run: 'python manage.py runserver', test: uses(/^pytest/) ? undefined : 'python manage.py test' },
    })),
  libraryFiles: (stem) => ['', 'src/'].map((top) => `${top}${stem.replaceAll('-', '_')}/__init__.py`),
  importers: /\.py$/,
};
