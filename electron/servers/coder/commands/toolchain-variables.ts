import { maskSecrets } from '@shared/mask-secrets';

/** Names such as JAVA_HOME, GOPATH and NVM_DIR, which count if they hold an absolute path. */
const LOCATION = /(_HOME|ROOT|_DIR|PATH|_PREFIX|_CACHE|_CERT_FILE|_CA_BUNDLE|_CA_CERTS)$|^VIRTUAL_ENV$/;

const SETTINGS = [
  /^(CC|CXX|(C|CXX|CPP|LD|MAKE|RUST|RUSTDOC)FLAGS|MACOSX_DEPLOYMENT_TARGET)$/,
  /^(GO(BIN|CACHE|MODCACHE|ENV|FLAGS|TOOLCHAIN|EXPERIMENT|PROXY|NOPROXY|PRIVATE|SUMDB|NOSUMDB)|CGO_\w+)$/,
  /^((JAVA|MAVEN|GRADLE|SBT)_OPTS|(JAVA_TOOL|JDK_JAVA|NODE)_OPTIONS|MAVEN_ARGS|CLASSPATH)$/,
  /^(RUSTUP_TOOLCHAIN|RUSTC_WRAPPER|(PYENV|RBENV|NODENV|JENV|ASDF_\w+)_VERSION|CONDA_(DEFAULT_ENV|EXE))$/,
  /^(DOTNET_(ROOT_\w+|ROLL_FORWARD|CLI_TELEMETRY_OPTOUT)|NUGET_PACKAGES|HOMEBREW_(CELLAR|REPOSITORY)|DOCKER_(HOST|CONTEXT))$/,
  /^((HTTPS?|ALL|NO)_PROXY|NPM_CONFIG_REGISTRY|(PIP|UV)_(EXTRA_)?INDEX_URL)$/i,
];

/** Wider than the masking, since leaving a variable out costs less than handing on a password. */
const CREDENTIAL = /passw|secret|token|credential|key=|:[^/\s]*@|\/\/[^/\s]*@/i;

/** The part of a login shell's variables that toolchains need. The rest is where people keep their tokens. */
export function toolchainVariables(login: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const wanted = Object.entries(login).filter(([name, value = '']) => {
    const isLocation = LOCATION.test(name) && /^:?\//.test(value);
    if (name === 'PATH' || !(isLocation || SETTINGS.some((setting) => setting.test(name)))) return false;
    return !CREDENTIAL.test(isLocation ? name : value) && maskSecrets(value).count === 0;
  });
  return Object.fromEntries(wanted);
}
