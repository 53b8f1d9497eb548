import { spawn } from 'node:child_process';
import { homedir } from 'node:os';

const TIMEOUT_MS = 5000;

function variablesIn(output: string): NodeJS.ProcessEnv {
  return Object.fromEntries([...output.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

/**
 * The variables of a new terminal, which a program started from the Dock or a launcher lacks. Empty if the shell
 * fails or hangs.
 */
export function loginEnvironment(shellPath: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  // `env` rather than `echo $PATH`, which fish prints as a list.
  const shell = spawn(shellPath, ['-i', '-l', '-c', 'echo; /usr/bin/env; echo END-OF-ENV'], {
    cwd: homedir(),
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  let output = '';
  return new Promise((resolve) => {
    // A shell that could not start has no pipes.
    shell.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-1_000_000);
      if (output.includes('\nEND-OF-ENV')) resolve(variablesIn(output));
    });
    // Not `close`: an agent that the profile starts may hold the pipe for good.
    shell.on('error', () => resolve({})).on('exit', () => setTimeout(resolve, 100, {}));
  });
}
