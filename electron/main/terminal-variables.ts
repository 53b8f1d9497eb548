import { learnTerminalVariables, thisMachine } from '@/clients/common/machine';

const NETWORK_VARIABLE = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS|HF_ENDPOINT)$/i;

/** The Dock and launchers pass on nothing from the shell's profile. Resolves to whether any was missing. */
export async function adoptTerminalVariables(): Promise<boolean> {
  await learnTerminalVariables().catch(console.error);
  const missing = Object.entries(thisMachine().env).filter(
    ([name, value]) => NETWORK_VARIABLE.test(name) && value && !process.env[name],
  );
  Object.assign(process.env, Object.fromEntries(missing));
  return missing.length > 0;
}
