import config from './vitest.config.js';

/** Checks that install or package the product, or need tools of their own. They are too slow for `npm test`. */
export default {
  ...config,
  test: { ...config.test, include: ['test/**/*.slow.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
};
