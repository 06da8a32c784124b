import { defineConfig } from 'vitest/config';
import { putToolsOnPath } from './scripts/find-tool.js';

putToolsOnPath();

/** These replace modules or what those load with, so each needs a process of its own. */
const ISOLATED = [
  'test/main/hosts/desktop/main.test.ts',
  'test/main/hosts/cli/limits.test.ts',
  'test/renderer/launcher.test.ts',
];

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    // These limits only end a test that hangs. Speed is measured in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    // Each of the many commands that the tests start would read these certificates, and none needs them.
    env: { NODE_EXTRA_CA_CERTS: '' },
    projects: [
      // Loading and compiling the core anew for each file would take longer than most of the tests.
      {
        extends: true,
        test: { name: 'shared', include: ['test/**/*.test.{ts,tsx}'], exclude: ISOLATED, isolate: false },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
