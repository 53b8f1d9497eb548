import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { configureRuntime } from '@/platform/processes/runtime';
import { projectRoot } from '../../build/aliases.js';

// Deckhand edits client configs, so no test file ever sees the real home folder or the caller's variables.
const KEPT = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|LANG|NODE_ENV|VITEST.*|DECKHAND_TEST_.*)$/i;

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'deckhand-')));
const home = join(scratch, 'home');
mkdirSync(home);

// The few tests that need something from outside, such as the display, pick it out of this by name.
const outer = Object.entries(process.env).filter(([name]) =>
  /^(HOME|DISPLAY|XAUTHORITY|NODE_EXTRA_CA_CERTS)$/.test(name),
);
process.env.DECKHAND_TEST_OUTER_ENV ??= JSON.stringify(Object.fromEntries(outer));

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  DECKHAND_HOME: join(home, 'data'),
  DECKHAND_EMBEDDINGS: 'off',
  DECKHAND_TEST_SCRATCH: scratch,
  // Git for Windows turns line ends into CRLF there.
  ...(process.platform === 'win32' && { GIT_CONFIG_NOSYSTEM: '1' }),
  // Without this, importing `electron` by mistake would start its download.
  ELECTRON_OVERRIDE_DIST_PATH: scratch,
});

// Source that a test imports starts the built programs.
configureRuntime({ programs: join(projectRoot, 'dist', 'node') });

// Engines end within seconds once their records have gone. Until then Windows keeps the files that they have open.
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));
