import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { PROJECT_CONFIG_NAME } from '@/platform/config/project-config';
import { projectFolder } from '@/platform/project-files/project-roots';
import { print } from '../terminal/output';

const TEMPLATE = `# Every setting is optional.

# The folder for the generated documents, inside this project.
output: handover

# human: citations are links. ai: plain citations, and a YAML outline in each document.
audience: human

# Globs for files to leave out, besides those in .gitignore.
exclude: []

# These replace what the manifests and the README say.
# project:
#   name:
#   description:
`;

export function initHere(): void {
  try {
    writeFileSync(join(projectFolder('.'), PROJECT_CONFIG_NAME), TEMPLATE, { flag: 'wx' });
    print(`Wrote ${PROJECT_CONFIG_NAME}. Next, run \`handover generate\`.`);
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
    print(`${PROJECT_CONFIG_NAME} already exists, and was left as it is.`);
  }
}
