import { acceptRiskyValues, riskyValues } from '@/platform/config/config-trust';
import { PROJECT_CONFIG_NAME, readProjectConfig } from '@/platform/config/project-config';
import { projectFolder } from '@/platform/project-files/project-roots';
import { print } from '../terminal/output';
import { confirm } from '../terminal/prompt';
import { refuseAgents } from '../terminal/user-only';

export async function trust({ yes }: { yes?: boolean }): Promise<void> {
  refuseAgents();
  const root = projectFolder('.');
  const values = riskyValues(readProjectConfig(root));
  if (values.length === 0) return print(`Nothing in ${PROJECT_CONFIG_NAME} needs accepting.`);
  for (const { key, consequence } of values) print(`${key} ${consequence}.`);
  if (!yes && !(await confirm('Accept these values?'))) return;
  await acceptRiskyValues(root, values);
  print('Accepted, until these values change.');
}
