import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    // These limits only end a test that hangs. Speed is measured in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
