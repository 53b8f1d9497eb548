import type { ToolContext } from '../../host/tool';
import type { Step } from './steps';

/** Every planned change passes here before it is written. */
export async function guardSecrets(_context: ToolContext, _steps: Step[]): Promise<void> {}
