import { posix } from 'node:path';
import { entriesAt, listAt, namesAt, textAt, textsAt, valueAt } from '@/code-index/language-kit/loose-data';
import type { Place, TextFile } from '@/code-index/language-kit/text-file';
import type { RepositoryFiles } from './repository-files';

export interface Step extends Place {
  /** A line of shell, or the name of an action. */
  command: string;
}

export interface Pipeline extends Place {
  system: string;
  name: string;
  triggers: string[];
  jobs: (Place & { name: string; steps: Step[] })[];
  secrets: (Place & { name: string })[];
}

export interface Image extends Place {
  base: string;
  ports: string[];
  start?: string;
}

export interface Service extends Place {
  name: string;
  image?: string;
  ports: string[];
  needs: string[];
}

export interface Delivery {
  pipelines: Pipeline[];
  images: Image[];
  services: Service[];
}

function shellSteps(file: TextFile, scripts: string[], { line }: Place): Step[] {
  return scripts
    .flatMap((script) => script.split('\n'))
    .map((command) => command.trim().replace(/\s*\\$/, ''))
    .filter((command) => command && !command.startsWith('#'))
    .map((command) => ({ command, ...file.find(command, line) }));
}

/** Despite its name, this action pushes only when told to. */
const isImageKept = (step: unknown): boolean =>
  Boolean(textAt(step, 'uses')?.startsWith('docker/build-push-action')) &&
  String(valueAt(step, 'with', 'push') ?? false) === 'false';

function readGitHubWorkflow(file: TextFile): Pipeline {
  const value = file.yaml();
  const triggers = namesAt(value, 'on').map((event) => {
    const filters = ['branches', 'tags'].flatMap((key) => {
      const names = textsAt(value, 'on', event, key);
      return names.length > 0 ? [`${key} ${names.join(', ')}`] : [];
    });
    return filters.length > 0 ? `${event} (${filters.join('; ')})` : event;
  });
  return {
    ...file.placeOfKey('on'),
    system: 'GitHub Actions',
    name: textAt(value, 'name') ?? posix.basename(file.path),
    triggers,
    jobs: entriesAt(value, 'jobs').map(([name, job]) => {
      const place = file.placeOfKey(name, 'jobs');
      const scripts = [job, ...listAt(job, 'steps')]
        .filter((step) => !isImageKept(step))
        .flatMap((step) => textAt(step, 'run') ?? textAt(step, 'uses') ?? []);
      return { ...place, name, steps: shellSteps(file, scripts, place) };
    }),
    secrets: [...file.matches(/^[^#]*\$\{\{[^}]*\bsecrets\.(?!GITHUB_TOKEN)(\w+)/)].map(
      ({ groups: [name = ''], ...place }) => ({ name, ...place }),
    ),
  };
}

/** The shell under any of the keys that CI systems use for it, at any depth. */
function scriptsIn(value: unknown, seen = new Set<unknown>()): string[] {
  // Aliases can repeat a node without end.
  if (seen.has(value)) return [];
  seen.add(value);
  if (Array.isArray(value)) return value.flatMap((item) => scriptsIn(item, seen));
  return entriesAt(value).flatMap(([key, inner]) => [
    ...(/^(script|run|commands?|bash|pwsh|(build|test|deploy)_script)$/.test(key) ? textsAt(inner) : []),
    ...scriptsIn(inner, seen),
  ]);
}

/** A system whose jobs are the entries under `jobsKey`. With none there, the whole file is one job with no name. */
function yamlPipeline(system: string, jobsKey?: string): (file: TextFile) => Pipeline {
  return (file) => {
    const value = file.yaml();
    const top = { path: file.path, line: 1 };
    const jobs = entriesAt(jobsKey ? valueAt(value, jobsKey) : value)
      .filter(
        ([name, job]) =>
          !name.startsWith('.') && (scriptsIn(job).length > 0 || valueAt(job, 'extends') || valueAt(job, 'trigger')),
      )
      .map(([name, job]) => {
        const place = file.placeOfKey(name, jobsKey);
        return { ...place, name, steps: shellSteps(file, scriptsIn(job), place) };
      });
    const whole = { ...top, name: '', steps: shellSteps(file, scriptsIn(value), top) };
    return {
      ...top,
      system,
      name: posix.basename(file.path),
      triggers: [],
      jobs: jobs.length > 0 ? jobs : [whole],
      secrets: [],
    };
  };
}

function readJenkinsfile(file: TextFile): Pipeline {
  const steps = [...file.matches(/^\s*(?:sh|bat)[\s(]+['"]+(.+?)['"]+\)?\s*$/)].map(
    ({ groups: [command = ''], ...place }) => ({ command, ...place }),
  );
  const jobs = [...file.matches(/\bstage\s*\(\s*['"]([^'"]+)/)].map(
    ({ groups: [name = ''], ...place }, index, all) => ({
      ...place,
      name,
      steps: steps.filter(({ line }) => line >= place.line && line < (all[index + 1]?.line ?? Infinity)),
    }),
  );
  return { path: file.path, line: 1, system: 'Jenkins', name: 'Jenkinsfile', triggers: [], jobs, secrets: [] };
}

function readScript(file: TextFile): Pipeline {
  const top = { path: file.path, line: 1 };
  const job = { ...top, name: posix.basename(file.path), steps: shellSteps(file, [file.text], top) };
  return { ...top, system: 'a shell script', name: file.path, triggers: [], jobs: [job], secrets: [] };
}

const PIPELINES: [RegExp, (file: TextFile) => Pipeline][] = [
  [/^\.github\/workflows\/[^/]+\.ya?ml$/, readGitHubWorkflow],
  [/^\.gitlab-ci\.ya?ml$/, yamlPipeline('GitLab CI')],
  [/^\.circleci\/config\.ya?ml$/, yamlPipeline('CircleCI', 'jobs')],
  [/^\.travis\.ya?ml$/, yamlPipeline('Travis CI', 'jobs')],
  [/^\.?azure-pipelines[\w./-]*\.ya?ml$/, yamlPipeline('Azure Pipelines', 'jobs')],
  [/^bitbucket-pipelines\.ya?ml$/, yamlPipeline('Bitbucket Pipelines', 'jobs')],
  [/^\.?appveyor\.ya?ml$/, yamlPipeline('AppVeyor', 'jobs')],
  [/^\.buildkite\/pipeline\.ya?ml$/, yamlPipeline('Buildkite', 'jobs')],
  [/^\.drone\.ya?ml$/, yamlPipeline('Drone', 'jobs')],
  [/(^|\/)Jenkinsfile$/, readJenkinsfile],
  [/^\.ci\/(run|build|test)(\.sh)?$/, readScript],
];

const asShell = (command = ''): string =>
  command.startsWith('[') ? command.replace(/^\[\s*"?|"?\s*\]\s*$/g, '').replace(/"\s*,\s*"/g, ' ') : command;

function readDockerfile(file: TextFile): Image[] {
  const stages: (Image & { name?: string; ENTRYPOINT?: string; CMD?: string })[] = [];
  for (const { line, groups } of file.matches(/^(FROM|from|EXPOSE|ENTRYPOINT|CMD)\s+(.*)/)) {
    const [instruction = ''] = groups;
    let [, text = ''] = groups;
    for (let next = line; text.endsWith('\\'); next += 1) text = text.slice(0, -1) + (file.lines[next]?.trim() ?? '');
    const stage = stages.at(-1);
    const [, base, name] = /^(?:--\S+\s+)*(\S+)(?:\s+AS\s+(\S+))?\s*$/i.exec(text) ?? [];
    if (/from/i.test(instruction) && base) {
      // A stage built on an earlier one inherits its settings.
      const earlier = stages.find((other) => other.name === base.toLowerCase());
      stages.push({ base, ports: [], ...earlier, name: name?.toLowerCase(), path: file.path, line });
    } else if (stage && instruction === 'EXPOSE') stage.ports = [...stage.ports, text];
    else if (stage && (instruction === 'CMD' || instruction === 'ENTRYPOINT')) stage[instruction] = text;
  }
  return stages.slice(-1).map(({ path, line, base, ports, ENTRYPOINT, CMD }) => ({
    path,
    line,
    base,
    ports,
    // In shell form, an entry point ignores CMD.
    start: (ENTRYPOINT && !ENTRYPOINT.startsWith('[') ? [ENTRYPOINT] : [ENTRYPOINT, CMD]).map(asShell).join(' ').trim(),
  }));
}

function readCompose(file: TextFile): Service[] {
  const value = file.yaml();
  return entriesAt(value, 'services').map(([name, service]) => ({
    ...file.placeOfKey(name, 'services'),
    name,
    image: valueAt(service, 'build') ? undefined : textAt(service, 'image'),
    ports: textsAt(service, 'ports'),
    needs: namesAt(service, 'depends_on'),
  }));
}

export function readDelivery(files: RepositoryFiles): Delivery {
  return {
    pipelines: PIPELINES.flatMap(([name, read]) =>
      files.matching(name).map(
        (path) =>
          files.parse(path, read) ?? {
            path,
            line: 1,
            system: 'a file that could not be read',
            name: path,
            triggers: [],
            jobs: [],
            secrets: [],
          },
      ),
    ),
    images: files.parseAll(
      /^(?!\.devcontainer\/)(.*\/)?((Docker|Container)file(\.(?!dockerignore)[\w-]+)?|[\w-]+\.[Dd]ockerfile)$/,
      readDockerfile,
    ),
    services: files.parseAll(/^(?!\.devcontainer\/)(.*\/)?(docker-)?compose[\w.-]*\.ya?ml$/, readCompose),
  };
}
