/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its pattern */
import { test as base } from '@playwright/test';
import { Hangs } from './hangs';
import { Sdk } from './sdk';
import { Windows } from './windows';

export const test = base.extend<{ windows: Windows; sdk: Sdk; hangs: Hangs }>({
  windows: async ({}, use) => {
    const windows = new Windows();
    await use(windows);
    await windows.close();
  },
  sdk: async ({ windows }, use) => {
    const sdk = new Sdk();
    await sdk.install(windows);
    await use(sdk);
    sdk.close();
  },
  hangs: async ({}, use) => {
    const hangs = new Hangs();
    await hangs.listen();
    await use(hangs);
    hangs.close();
  },
});
