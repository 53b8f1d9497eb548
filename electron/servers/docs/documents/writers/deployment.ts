import { groupBy } from '@shared/groups';
import { anyOf } from '@/code-index/languages';
import type { Pipeline, Service } from '../../analysis/delivery';
import type { Project } from '../../analysis/project';
import { type Edge, flowchart } from '../diagram';
import { type Claim, claim, list, orElse, type Section, section } from '../section';
import { code, codeSeries, quote, series } from '../wording';
import { recognised, taskClaims } from './common';

const PLATFORMS: [string, RegExp][] = [
  ['Helm chart', /(^|\/)Chart\.yaml$/],
  ['Kubernetes manifests', /(^|\/)(k8s|kubernetes|kustomize)\/.*\.ya?ml$|(^|\/)kustomization\.ya?ml$/],
  ['Terraform', /\.tf$/],
  ['Azure Bicep', /\.bicep$/],
  ['Kamal', /^config\/deploy\.yml$/],
  ['Pulumi', /(^|\/)Pulumi\.ya?ml$/],
  ['AWS CDK', /(^|\/)cdk\.json$/],
  ['Serverless Framework', /(^|\/)serverless\.ya?ml$/],
  ['Vercel', /(^|\/)vercel\.json$/],
  ['Netlify', /(^|\/)netlify\.toml$/],
  ['Fly.io', /(^|\/)fly\.toml$/],
  ['Render', /^render\.ya?ml$/],
  ['Cloudflare Workers', /(^|\/)wrangler\.(toml|jsonc?)$/],
  ['Procfile', /^Procfile$/],
  ['GoReleaser', /^\.?goreleaser\.ya?ml$/],
  ['Changesets', /^\.changeset\/config\.json$/],
  ['Written instructions', /(^|(^|\/)docs?\/)(deploy|releas)(e|ing|ment)?([-_](checklist|guide|process))?\.md$/i],
];
const PUBLISHES = anyOf(
  ({ tools }) => tools?.publishCommand,
  /docker push|gh release (create|upload)|kubectl apply|helm (upgrade|install)|terraform apply|compose .*\bup\b.*--prod|\w+ deploy/,
);
const SHIPPING_ACTION =
  /^[\w./-]*(pypi-publish|gh-release|create-release|build-push-action|goreleaser|deploy|release-please|release-gem)[\w./-]*@/;
const SHIPS = new RegExp(String.raw`\b(${PUBLISHES.source})\b|${SHIPPING_ACTION.source}`);

function pipelineClaim(pipeline: Pipeline): Claim {
  const when =
    pipeline.triggers.length > 0
      ? `, on ${series(
          pipeline.triggers.map((trigger) => quote(trigger, 80)),
          4,
        )}`
      : '';
  const names = pipeline.jobs.map(({ name }) => name).filter(Boolean);
  const jobs = names.length > 0 ? `: ${codeSeries(names)}` : '';
  return claim(`**${quote(pipeline.name)}** (${pipeline.system})${when}${jobs}`, pipeline);
}

/** Pipelines that ship come first, then those that check changes, then housekeeping. */
function rank({ jobs, triggers }: Pipeline): number {
  if (jobs.some(({ steps }) => steps.some(({ command }) => SHIPS.test(command)))) return 0;
  return triggers.some((trigger) => /^(push|pull_request)( |$)/.test(trigger)) ? 1 : 2;
}

function serviceClaim([name, definitions]: [string, [Service, ...Service[]]]): Claim {
  const main = definitions.find(({ image }) => image) ?? definitions[0];
  const published = definitions.find(({ ports }) => ports.length > 0);
  const ports = published
    ? `, ports ${codeSeries(published.ports)}${published.path === main.path ? '' : ` in ${code(published.path)}`}`
    : '';
  return claim(`${code(name)}${main.image ? `, image ${code(main.image)}` : ''}${ports}`, main);
}

export function deployment(project: Project): Section[] {
  const { pipelines, images, services } = project.delivery;
  const steps = pipelines.flatMap(({ jobs }) =>
    jobs.flatMap((job) => job.steps.map((step) => ({ ...step, job: job.name }))),
  );
  const shipping = steps
    .filter(({ command }) => SHIPS.test(command))
    .map((step) =>
      claim(
        `${step.job ? `The CI job ${code(step.job)}` : 'CI'} runs ${code(step.command.replace(/@[\da-f]{40}$/, ''), 120)}`,
        step,
      ),
    );
  const imageClaims = images.map((image) => {
    const details = [
      image.ports.length > 0 && `exposes ${codeSeries(image.ports)}`,
      image.start && `starts ${code(image.start)}`,
    ];
    return claim(
      [`Built on ${code(image.base.replace(/@sha256:\w+/, ''))}`, ...details].filter(Boolean).join(', '),
      image,
    );
  });
  const byName = groupBy(
    services.toSorted((a, b) => a.path.length - b.path.length),
    ({ name }) => name,
  );
  const needs = [...byName].flatMap(([name, definitions]) =>
    [...new Set(definitions.flatMap((service) => service.needs))].map((other): Edge => [name, other]),
  );
  return [
    orElse(
      section(
        'How it ships',
        list([...shipping, ...taskClaims(project, 'release'), ...recognised(project, PLATFORMS)], 12),
      ),
      'No publishing step, release script or hosting configuration was recognised.',
    ),
    orElse(
      section('Continuous integration', list(pipelines.toSorted((a, b) => rank(a) - rank(b)).map(pipelineClaim), 10)),
      'No CI configuration was found.',
    ),
    section('Container images', list(imageClaims, 8)),
    section('Docker Compose services', list([...byName].map(serviceClaim), 12), flowchart(needs, 'LR')),
  ];
}
