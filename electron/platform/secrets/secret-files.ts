import { isTranslation } from '../text/text-kind';

export const ENV_TEMPLATE =
  /(^|\/)(\.env[._-]([^/]*[._-])?(example|sample|template|dist)([._-][^/]*)?|([^/]*[._-])?(example|sample|template)\.env)$/i;

/** How a file that holds credentials is laid out, which says what in it is a name and what a value. */
export type CredentialFormat =
  | 'variables'
  | 'shell'
  | 'key'
  | 'strings'
  | 'yaml'
  | 'netrc'
  | 'pgpass'
  | 'urls'
  | 'registry';

const named = (names: RegExp, endings = /(?!)/): RegExp =>
  new RegExp(`(?:^|/)(?:${names.source})$|\\.(?:${endings.source})$`, 'i');

const CREDENTIAL_FILES: [CredentialFormat, RegExp][] = [
  [
    'variables',
    named(/\.env[._-][^/]*|\.dev\.vars(\.[\w-]+)?|\.flaskenv|\.secrets|\.?credentials|\.s3cfg|\.boto|\.my\.cnf/, /env/),
  ],
  ['variables', named(/\.cargo\/credentials\.toml|\.streamlit\/secrets\.toml|rclone\.conf/)],
  [
    'key',
    named(
      /id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?|\.vault[_-](token|pass(word)?)(\.txt)?/,
      /pem|key|ppk|p8|p12|pfx|jks|keystore/,
    ),
  ],
  [
    'strings',
    named(/\.?credentials(\.tfrc)?\.json|\.docker\/config\.json|\.dockercfg|\.dockerconfigjson/, /tfstate|jwk/),
  ],
  [
    'strings',
    named(
      /(client_secret|service[_-]?account[_-]?key|[^/]*firebase-adminsdk)[^/]*\.json|(service[_-]account|application_default_credentials)\.json/,
    ),
  ],
  ['yaml', named(/kubeconfig(\.ya?ml)?|\.kube\/config/, /kubeconfig/)],
  ['netrc', named(/[._]netrc/)],
  ['pgpass', named(/\.pgpass|pgpass\.conf|\.htpasswd/)],
  ['urls', named(/\.git-credentials/)],
  ['registry', named(/\.pypirc/)],
];

/** Teams commit these, though some hold a token. */
const SETTINGS_FILES: [CredentialFormat, RegExp][] = [
  ['shell', named(/\.envrc(\.local)?/)],
  ['strings', named(/(?!)/, /tfvars(\.json)?/)],
  ['registry', named(/\.npmrc|\.handover\.yml/)],
];

const BACKUP = /(?:~|(?:\.\d+)?\.(?:bak|backup|old|orig|save))$/i;

function formatIn(files: [CredentialFormat, RegExp][], path: string): CredentialFormat | undefined {
  const original = path.replaceAll('\\', '/').replace(BACKUP, '');
  const format = files.find(([, pattern]) => pattern.test(original))?.[0];
  return ENV_TEMPLATE.test(original) || (format === 'strings' && isTranslation(path)) ? undefined : format;
}

export const credentialFormatOf = (path: string): CredentialFormat | undefined =>
  formatIn(CREDENTIAL_FILES, path) ?? formatIn(SETTINGS_FILES, path);

/** Whether the file exists to hold credentials, and so does not belong in a repository. */
export const isCredentialFile = (path: string): boolean => formatIn(CREDENTIAL_FILES, path) !== undefined;

/** Whether the file's name alone says that its values are secret. It stays out of the index and is shown to no provider. */
export const isSecretFile = (path: string): boolean => credentialFormatOf(path) !== undefined;
