import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskFile, secretSpans } from '../../electron/platform/secrets/mask-file';
import { isCredentialFile, isSecretFile } from '../../electron/platform/secrets/secret-files';
import { MASK } from '../../shared/mask-secrets';

const armour = (word: string, kind = 'PRIVATE KEY') => `-----${word} ${kind}-----`;
const base64 = 'Ab1+'.repeat(16);

/** A path, and its text with each secret between « and ». */
const FILES = [
  ['.env', '# Shop\nPORT=«3000»\nexport DSN = «a b # c»\nEMPTY=\nQ="«a\\"b»" # note\n\n# OLD=«plain»\nB=«YQ==»\n'],
  ['deploy/prod.env', `A="«one\ntwo=2\nthree»"\nB='«x»'\nC=«"a"b»\n«stray words»\n«dGhlIGVuZA=»\n`],
  ['.env.local', '\uFEFFA=«b»\nNAME: «value»\nCUT="«never\nclosed=1»'],
  ['C:\\shop\\.env', 'A=«b»'],
  ['.envrc', 'use flake\nexport DSN=«plain»\n'],
  ['.aws/credentials', '[default]\naws_access_key_id = «plain»\naws_secret_access_key=«words»\n'],
  ['server.pem', `${armour('BEGIN', 'CERTIFICATE')}\n«${base64}»\n${armour('END', 'CERTIFICATE')}\n`],
  ['id_ed25519_work', `«${armour('BEGIN')}\n${base64}\n${armour('END')}»\n`],
  ['config/master.key', '«0123456789abcdef»\n'],
  ['putty.ppk', `PuTTY-User-Key-File-3: «ssh-rsa»\nPrivate-Lines: «1»\n«${base64}»\nPrivate-MAC: «00ff»\n`],
  ['.kube/config', 'users:\n- name: «ann»\n  user:\n    token: «plain»\n    args:\n    - «word»\n'],
  ['ops/staging.yaml', 'kind: «Config»\nusers:\n- user:\n    client-key-data: «plain»\n'],
  ['.netrc', 'machine example.com login «ann» password «plain»\nmachine b\n  password «"a b"»\n'],
  ['.pgpass', '# hosts\ndb:5432:*:ann:«a:b»\n'],
  ['.htpasswd', 'ann:«$apr1$abc»\n'],
  ['.git-credentials', 'https://«ann:a@b»@example.com\n'],
  ['.npmrc', 'save-exact=true\n//example.com/:_authToken=«plain»\n//b/:_authToken=${NPM_TOKEN}\n_auth = «YTpi»\n'],
  ['.pypirc', '[pypi]\nusername = ann\npassword = «two words»\n'],
  ['prod.tfvars', 'size = 3\ndb = "«plain»"\nlist = ["«a»", "«b»"]\nnote = <<EOT\n«one\ntwo»\nEOT\n'],
  ['terraform.tfstate', '{"version": 4, "outputs": {"a": {"value": "«x\\"y»"}}}'],
  ['ci/config.json', '{\n  "auths": {"example.com": {"auth": "«YTpi»"}}\n}'],
  ['shop-1234.json', '{\n  "type": "«service_account»",\n  "private_key_id": "«plain»"\n}'],
  [
    'k8s/app.yaml',
    'data:\n  a: «YQ==»\n  b: "«Yg==»"\n  c: {{ .Values.c }}\nkind: Secret\nmetadata:\n  name: shop\nstringData:\n  file: |\n    «a: b»\n---\nkind: ConfigMap\ndata:\n  a: b\n',
  ],
  ['list.yaml', 'items:\n- kind: Secret\n  data:\n    a: «YQ==»\n- kind: ConfigMap\n  data:\n    a: b\n'],
  ['secret.json', '{"kind": "Secret", "metadata": {"name": "shop"}, "data": {"a": "«YQ==»"}}'],
  ['.git/config', '[remote "origin"]\n\turl = https://«ann:plain»@example.com/shop.git\n'],
  ['compose.yml', 'environment:\n  DB_PASSWORD: «shop» # dev\n  API_KEY: ${API_KEY}\n  password: "«a-b»"\n'],
  ['pod.yaml', 'env:\n  - name: DB_PASSWORD\n    value: «a(b);c»\n  - name: DB_USER\n    value: ann\n'],
  ['app.properties', 'spring.datasource.password=«my.plain.words»\njwt.secret = «plain»\n'],
  ['main.tf', 'variable "db_password" {\n  type    = string\n  default = "«plain»"\n}\npassword = var.pw2\n'],
  ['settings.py', 'KEY = os.environ.get(\n    "SECRET_KEY",\n    "«plain»",\n)\nlogin(password=password2)\n'],
  ['src/keys.ts', "const API_SECRET =\n  '«plain»';\nsend({ password: pw1 }); // password: «hunter2»\n"],
  ['notes.md', `PuTTY key:\nPrivate-Lines: 2\n«${base64}\nAb1=»\nPrivate-MAC: 00ff\n`],
  ['test/login.test.ts', `login({ password: 'hunter2' }, { password: '«Tr0ub4dor&3»' }, '«ghp_${'a1'.repeat(18)}»');`],
  ['deploy/test/values.yaml', 'password: «hunter2»\n'],
  ['/home/ann/tests/shop/db.py', 'password = "«hunter2»"\n'],
  ['locales/de.json', '{"password": "Passwort", "api_key": "API-Schlüssel"}'],
  ['locales/de/credentials.json', '{"title": "Zugangsdaten"}'],
  ['config/secrets.yml', 'production:\n  mailer: «plain»\n'],
  ['chart/secrets.yaml', 'apiVersion: v1\nkind: ExternalSecret\n'],
  ['prod.env.bak', 'A=«b»'],
  ['ci/.git/config', '[http]\n\textraheader = AUTHORIZATION: basic «eDp5eno9»\n'],
  ['vm.tf', 'user_data = <<EOF\nexport DB_PASSWORD=«plain»\npassword: «hunter2»\nEOF\n'],
  ['spec/fixtures/users.yml', 'password: hunter2\n'],
  ['fields.go', '{name: "clientSecret", value: config.Other}, {name: "password", value: "«plain»"}'],
  ['signing.jwk', '{"d": "«plain»"}'],
  ['.env.example', 'PORT=3000\nAPI_KEY=your-key-here\n'],
];

const original = (marked: string) => marked.replace(/[«»]/g, '');
const masked = (marked: string) => marked.replace(/«([^»]*)»/g, (_, secret) => MASK + secret.replace(/[^\r\n]/g, ''));

test.each(FILES)('%s shows its names and not its values, with either line end', (path, template) => {
  for (const marked of [template, template.replaceAll('\n', '\r\n')]) {
    const text = original(marked);
    expect(maskFile(path, text).text).toBe(masked(marked));
    expect(secretSpans(path, text).map((span) => `«${text.slice(...span)}»`)).toEqual(marked.match(/«[^»]*»/g) ?? []);
    expect(maskFile(path, masked(marked))).toEqual({ text: masked(marked), count: 0 });
  }
});

test('any mix of these lines, in any of these files, keeps its line breaks, and is masked once and for all', () => {
  const lines = fc.array(fc.constantFrom(...FILES.flatMap(([, marked]) => original(marked).split('\n'))));
  const paths = fc.constantFrom(...FILES.map(([path]) => path));
  const property = fc.property(paths, lines, fc.constantFrom('\n', '\r\n'), (path, chosen, lineEnd) => {
    const text = chosen.join(lineEnd);
    const once = maskFile(path, text).text;
    expect(once.match(/\r?\n/g)).toEqual(text.match(/\r?\n/g));
    expect(maskFile(path, once).text).toBe(once);
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test('a name says whether a file holds credentials, or is a setting that teams commit', () => {
  const paths = [
    '.env',
    'a/prod.env',
    'a.ppk',
    'kubeconfig',
    '.npmrc',
    'a.tfvars',
    '.env.example',
    'id_rsa.pub',
    'src/id_map.py',
  ];
  expect(paths.filter(isCredentialFile)).toEqual(paths.slice(0, 4));
  expect(paths.filter(isSecretFile)).toEqual(paths.slice(0, 6));
});

// Quadratic work on these would take minutes and run into the test's time limit.
test.each([' ', '\n', 'a', 'A="', '# A="\n', '"', '\\', ':', '<<A\n', 'password ', 'kind: Secret\ndata: {', 'a://'])(
  'a third of a megabyte of %j is got through in every format',
  (unit) => {
    const text = unit.repeat(300_000 / unit.length);
    for (const path of [
      '.env',
      '.envrc',
      'a.pem',
      'a.tfvars',
      'kubeconfig',
      '.netrc',
      '.pgpass',
      '.git-credentials',
      '.npmrc',
    ]) {
      expect(maskFile(path, text).text.split('\n')).toHaveLength(text.split('\n').length);
    }
  },
);
