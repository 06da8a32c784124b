import { defineConfig } from '@playwright/test';
import { findChromium, putToolsOnPath } from './scripts/find-tool.js';

putToolsOnPath();

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  forbidOnly: process.env.CI === 'true',
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1600, height: 1000 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium() },
  },
});
