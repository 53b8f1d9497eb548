import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { alias, projectRoot } from './aliases.js';

export default defineConfig({
  root: projectRoot,
  resolve: { alias: { ...alias, 'better-sqlite3': join(projectRoot, 'test/support/sqlite.ts') } },
  test: {
    include: ['test/**/*.test.{ts,js}'],
    setupFiles: ['test/support/isolate.ts'],
    reporters: ['default', './test/support/skip-reporter.js'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Many tests wait for a timer or a browser, so one worker more keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
  },
});
