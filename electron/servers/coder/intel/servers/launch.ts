import { realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { ServerRules } from '@/code-index/language-kit/server-rules';
import type { Launch, ServerKey } from '@/engine/language-servers/requests';
import { serverCaches } from '@/engine/running-servers';
import { isInside } from '@/platform/files/paths';
import { readExactText } from '@/platform/files/text-files';
import { rootId } from '@/platform/project-files/project-roots';
import { parseJson } from '@/platform/text/strings';
import { approvalDetail } from '../../commands/approval-detail';
import { commandEnvironment, withVariables } from '../../commands/environment';
import { commandLine, findProgram, invocationOf } from '../../commands/programs';
import { toolchainVariables } from '../../commands/toolchain-variables';
import { Project } from '../../toolchains/recipes/project';
import type { Choice } from './choice';

/** What any program goes by, and the toolchains' folders in the spelling of Windows. */
const BASICS =
  /^(PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USER(NAME|PROFILE)?|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*)|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|TMPDIR|TE?MP|LANG|LC_\w+|(JAVA|CARGO|RUSTUP)_HOME|GO(PATH|ROOT)|DOTNET_ROOT|VIRTUAL_ENV|CONDA_PREFIX|INCLUDE)$/i;
const FOR_DOWNLOADS = /PROXY$|REGISTRY$|INDEX_URL$|^DOCKER_|^DECKHAND_/i;

/** A server outlives its caller and serves others, so it gets only what finds the toolchains, and no secret. */
function serverEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const basics = Object.entries(env).filter(([name]) => BASICS.test(name));
  const toolchains = Object.entries(toolchainVariables(env)).filter(([name]) => !FOR_DOWNLOADS.test(name));
  // A relative folder would let the project supply `node` or `go` to a program that the user has approved.
  const PATH = env.PATH?.split(delimiter).filter(isAbsolute).join(delimiter);
  return { ...Object.fromEntries([...basics, ...toolchains]), PATH };
}

function isNewEnough(program: string, since: ServerRules['since']): boolean {
  if (!since) return true;
  // A link leads into the package. A script of pnpm's or of Windows stands beside it.
  const folders = [`../${since.package}`, `node_modules/${since.package}`].map((way) => join(dirname(program), way));
  return [join(realpathSync(program), '../..'), ...folders].some((folder) => {
    const manifest = parseJson(readExactText(join(folder, 'package.json')) ?? '') as Record<string, string> | undefined;
    return manifest?.name === since.package && parseInt(manifest.version ?? '') >= since.major;
  });
}

function filledIn<Value>(value: Value, fields: Record<string, string | undefined>): Value {
  const fill = (text: string): string =>
    text.replace(/\{(cache|interpreter)\}/g, (_, name: string) => fields[name] ?? '');
  return JSON.parse(JSON.stringify(value), (_, each: unknown) => (typeof each === 'string' ? fill(each) : each));
}

export interface FoundServer {
  program: string;
  launch: Launch;
  /** What the user approves. */
  detail: string;
}

/** The server for the file at `path`, if one is installed. Looking runs nothing. */
export async function findServer(
  root: string,
  path: string,
  choice: Choice,
  key: ServerKey,
): Promise<FoundServer | undefined> {
  const machine = serverEnvironment(await commandEnvironment());
  const { env: withOwnTools } = new Project(root, dirname(join(root, path)), machine);
  const find = (names: string[] = []) => names.map((name) => findProgram(name, withOwnTools)).find(Boolean);
  for (const rules of choice.servers) {
    const program = find(rules.programs);
    if (!program || !isNewEnough(program, rules.since)) continue;
    const interpreter = find(rules.interpreter);
    const cache = join(serverCaches(rootId(root)), `${rules.name}-${rootId(key.folder)}`);
    const { args = [], env: own, ...filled } = filledIn(rules, { cache, interpreter });
    const env = withVariables(machine, own);
    const launch = { ...filled, ...invocationOf(program, args, env), env, documentIds: choice.documentIds };
    const real = realpathSync(program);
    const detail = approvalDetail(commandLine([program, ...args]), root, key.folder, {
      starts: `the language server for ${choice.languages}, which can run this project's code`,
      link_to: real !== program && isInside(root, program) ? real : undefined,
      interpreter,
    });
    return { program, launch, detail };
  }
  return undefined;
}
