import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, type TestContext } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { git, sandbox, scratchFolder, writeFiles } from '../support/sandbox';
import { needProgram } from '../support/system-parts';
import { onLinux } from '../support/systems';

// Electron is a shell script here, which says what the real one is reported to say. Its downloader is the real one.

const SUID_ABORT =
  'FATAL:setuid_sandbox_host.cc(166)] The SUID sandbox helper binary was found, but is not configured correctly.';

function programs(scripts: Record<string, string>, folder = scratchFolder()) {
  writeFiles(folder, {});
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  return folder;
}

function preloading(script: string) {
  const folder = writeFiles(scratchFolder(), { 'a.cjs': `${script}; require('module').syncBuiltinESMExports();` });
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'a.cjs'))}` };
}

const withAppArmorSwitch = (value: string) =>
  preloading(`const fs = require('fs'), { existsSync, readFileSync } = fs;
    const isSwitch = (path) => path === '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
    fs.existsSync = (path) => isSwitch(path) || existsSync(path);
    fs.readFileSync = (path, ...rest) => (isSwitch(path) ? '${value}\\n' : readFileSync(path, ...rest))`);

function npmStart(variables: object, root = projectRoot) {
  const env = { ...sandbox().env, DISPLAY: ':99', ...variables };
  const child = spawn(process.execPath, [join(root, 'build/scripts/start.js'), '--no-open'], { env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => (output[name] += chunk));
  const closed = once(child, 'close');
  onTestFinished(async () => void (await (child.kill() && closed)));
  return { output, closed };
}

describe.runIf(onLinux)('`npm start`', () => {
  test.each([
    ['1', SUID_ABORT, /AppArmor bars the user namespaces.*Ubuntu 24\.04.*npm run allow-sandbox/],
    ['1', 'FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!', /npm run allow-sandbox/],
    ['0', SUID_ABORT, /the kernel or the container bars the user namespaces/],
    ['1', 'Running as root without --no-sandbox is not supported.', /Run as another user/],
    ['1', 'error while loading shared libraries: libnss3.so', /Electron ended at once \(133\)/],
  ])('with the AppArmor switch at %s, explains "%s" and serves the panel', async (value, said, explanation) => {
    const ELECTRON_OVERRIDE_DIST_PATH = programs({ electron: `echo '${said}' >&2; exit 133` });
    const { output } = npmStart({ ELECTRON_OVERRIDE_DIST_PATH, ...withAppArmorSwitch(value) });
    await expect.poll(() => output.stdout).toMatch(/^http.*\n/);
    expect(output.stderr).toContain(said);
    expect(output.stderr).toMatch(explanation);
    expect(await (await fetch(output.stdout)).text()).toContain('<title>Deckhand</title>');
  });

  test('leaves the sandbox on, whatever the variables say', async () => {
    const ELECTRON_OVERRIDE_DIST_PATH = programs({ electron: 'echo "$* [$ELECTRON_DISABLE_SANDBOX]"' });
    const { output, closed } = npmStart({ ELECTRON_OVERRIDE_DIST_PATH, ELECTRON_DISABLE_SANDBOX: '1' });
    await closed;
    expect(output.stdout).toBe(`${join(projectRoot, 'dist/desktop')} []\n`);
  });

  test('on macOS 12 names the version that it needs', async () => {
    const macOS12 = `require('os').release = () => '21.6.0'; Object.defineProperty(process, 'platform', { value: 'darwin' })`;
    const script = "console.log((await import('./build/electron-binary.js')).systemObstacle())";
    const options = { cwd: projectRoot, env: preloading(macOS12) };
    expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', script], options))).toContain(
      'macOS 13',
    );
  });

  test.for(['HTTPS_PROXY', 'npm_config_https_proxy'])('downloads Electron through %s', async (name, context) => {
    const mirror = await electronMirror(context, 'echo "started [$ELECTRON_GET_USE_PROXY$https_proxy]"');
    const proxy = await proxyTo(mirror.port);
    const { output } = npmStart({ ...mirror.env, [name]: proxy.url }, checkoutWithoutElectron());
    await expect.poll(() => output.stdout).toMatch(/started|http/);
    expect(output.stdout).toContain('started []');
    expect(new Set(proxy.asked)).toEqual(new Set([`127.0.0.1:${mirror.port}`]));
  });
});

describe.runIf(onLinux)('`npm run allow-sandbox`', () => {
  function allow(value: string, sudoStatus = 0) {
    const log = join(writeFiles(scratchFolder(), { log: '' }), 'log');
    const PATH = programs({ sudo: `{ echo "sudo $*"; /bin/cat; } >> '${log}'; exit ${sudoStatus}` });
    const folder = programs({ electron: '' }, join(scratchFolder(), 'café "[old]" *'));
    const env = { PATH, ELECTRON_OVERRIDE_DIST_PATH: folder, ...withAppArmorSwitch(value) };
    const { status } = spawnSync(process.execPath, [join(projectRoot, 'build/scripts/allow-sandbox.js')], { env });
    return { status, asRoot: readFileSync(log, 'utf8') };
  }

  test("loads and stores a profile for this Electron's path and no other", () => {
    const { status, asRoot } = allow('1');
    const [, loaded, name, stored] =
      /^sudo apparmor_parser --replace\n(.*)sudo tee \/etc\/apparmor\.d\/(\S+)\n(.*)/s.exec(asRoot)!;
    expect([status, stored]).toEqual([0, loaded]);
    expect(loaded).toContain(`profile ${name} "/`);
    expect(loaded).toContain(
      String.raw`/café \x22\x5bold\x5d\x22 \x2a/electron" flags=(unconfined) {` + '\n  userns,\n}',
    );
  });

  test('stores nothing that AppArmor refused, and does nothing where it is not in the way', () => {
    expect(allow('1', 1)).toEqual({ status: 1, asRoot: expect.not.stringContaining('sudo tee') });
    expect(allow('0')).toEqual({ status: 0, asRoot: '' });
  });
});

/** The download writes into `node_modules/electron`, so it gets a copy. */
function checkoutWithoutElectron() {
  const root = writeFiles(scratchFolder(), { 'package.json': '{"type":"module"}' });
  const files = ['index.js', 'install.js', 'package.json'].map((name) => `node_modules/electron/${name}`);
  for (const path of ['build', ...files]) cpSync(join(projectRoot, path), join(root, path), { recursive: true });
  for (const path of ['dist', 'node_modules/@electron', 'node_modules/@electron-internal'])
    symlinkSync(join(projectRoot, path), join(root, path));
  return writeFiles(root, { 'build/scripts/build.js': '' });
}

async function listening(server: any): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

async function electronMirror(context: TestContext, script: string) {
  const folder = programs({ electron: script });
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Stand-in']]) git(folder, ...step);
  const zip = execFileSync('git', ['archive', '--format=zip', 'HEAD'], { cwd: folder });
  const { version } = JSON.parse(readFileSync(join(projectRoot, 'node_modules/electron/package.json'), 'utf8'));
  const sums = `${createHash('sha256').update(zip).digest('hex')} *electron-v${version}-linux-${process.arch}.zip\n`;

  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1'.split(' ');
  execFileSync(needProgram(context, 'openssl'), [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const port = await listening(
    createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) =>
      response.end(url!.endsWith('.zip') ? zip : sums),
    ),
  );
  const ELECTRON_MIRROR = `https://127.0.0.1:${port}/`;
  return { port, env: { ELECTRON_MIRROR, NODE_EXTRA_CA_CERTS: cert, electron_use_remote_checksums: '1' } };
}

async function proxyTo(port: number) {
  const asked: string[] = [];
  const server = createServer().on('connect', ({ url }, client) => {
    asked.push(url!);
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(port, '127.0.0.1').on('error', () => client.destroy())).pipe(client);
  });
  return { asked, url: `http://127.0.0.1:${await listening(server)}` };
}
