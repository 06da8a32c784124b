import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

export default defineConfig(base, {
  testDir: '.',
  outputDir: '../../test-results/windows',
  timeout: 300_000,
  expect: { timeout: 45_000 },
});
