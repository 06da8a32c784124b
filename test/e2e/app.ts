import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { packageRoot } from '../../src/main/platform/paths';

export type ViewName =
  | 'Code'
  | 'Decompiled'
  | 'Picture'
  | 'Edit'
  | 'CFG'
  | 'Dominators'
  | 'Def-use'
  | 'Source'
  | 'Debugger'
  | 'Analysis'
  | 'GPU';

/** The page, on a `spirscope serve` of its own. */
export class App {
  readonly passes: Locator;
  readonly selection: Locator;
  readonly dialog: Locator;
  private host: ChildProcess | undefined;

  constructor(
    private readonly page: Page,
    readonly folder: string,
  ) {
    this.passes = page.getByRole('listbox', { name: 'Passes' });
    this.selection = page.getByRole('status', { name: 'Selection' });
    this.dialog = page.getByRole('dialog', { name: 'New session' });
  }

  async start() {
    const args = [
      join(packageRoot, 'bin/spirscope.js'),
      '--db',
      join(this.folder, 'history.db'),
      'serve',
      '--port',
      '0',
    ];
    const host = (this.host = spawn(process.execPath, args, {
      cwd: this.folder,
      env: { ...process.env, XDG_CACHE_HOME: this.folder },
      stdio: ['ignore', 'pipe', 'ignore'],
    }));
    for await (const url of createInterface(host.stdout)) return this.page.goto(url);
    throw new Error('`spirscope serve` ended without printing its address');
  }

  async stop() {
    if (this.host?.kill()) await once(this.host, 'exit');
  }

  async openSample(title: string) {
    await this.page.getByRole('region', { name: 'Samples' }).getByRole('button', { name: title }).click();
  }

  async openPath(path: string) {
    const field = this.page.getByRole('combobox', { name: 'Path' });
    await field.fill(path);
    await field.press('Enter');
  }

  async drop(name: string, content: string | number[]) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(
          new File([typeof file.content === 'string' ? file.content : new Uint8Array(file.content)], file.name),
        );
        return transfer;
      },
      { name, content },
    );
    await this.page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  }

  async run() {
    await this.dialog.getByRole('button', { name: 'Run' }).click();
    await expect(this.dialog).toBeHidden({ timeout: 100_000 });
    await this.expectPass('Input');
  }

  view(name: ViewName) {
    return this.page.getByRole('tabpanel', { name, exact: true });
  }

  async show(main: ViewName, side?: ViewName) {
    const tab = this.page.getByRole('tab', { name: main });
    const more = this.page.getByRole('button', { name: 'More views' });
    await expect(tab.or(more).first()).toBeVisible();
    if (await tab.isVisible()) {
      await tab.click();
    } else {
      await more.click();
      await this.page.getByRole('menuitemradio', { name: main }).click();
      await expect(this.page.getByRole('menu')).toBeHidden();
    }
    if (side) {
      await this.page.getByRole('button', { name: 'Side view:' }).click();
      await this.page.getByRole('menuitemradio', { name: side }).click();
      await expect(this.page.getByRole('menu')).toBeHidden();
    }
    return this.view(main);
  }

  /** Waits until the heading and both views show the pass that is chosen in the timeline, and checks its name. */
  async expectPass(name = '') {
    const chosen = this.page.locator('.timeline [aria-selected=true]');
    await expect(chosen.locator('.pass-name')).toContainText(name);
    await expect(this.page.locator(`[data-pass="${parseInt(await chosen.innerText())}"]:visible`)).toHaveCount(3);
  }

  /** Waits until the dock, the listing and the graph show the step that is chosen in the list. Returns its number. */
  async expectStep(rule = '') {
    await expect(this.page.getByRole('slider', { name: 'Scrub' })).toHaveAttribute('aria-busy', 'false');
    const chosen = this.page.getByRole('listbox', { name: 'Steps' }).getByRole('option', { selected: true });
    await expect(chosen.locator('.rule-name')).toContainText(rule);
    const step = Number((await chosen.locator('.figure').innerText()).replaceAll(',', ''));
    await expect(this.page.locator(`[data-step="${step}"]:visible`)).toHaveCount(3);
    return step;
  }

  async goToPass(name: string, occurrence = 0) {
    await this.passes.getByRole('option', { name }).nth(occurrence).click();
    await this.expectPass(name);
  }

  /** Goes on by one pass with a key. */
  async nextPass(key = 'ArrowDown') {
    const name = await this.page.locator('.timeline [aria-selected=true] + * .pass-name').innerText();
    await this.page.keyboard.press(key);
    await this.expectPass(name);
  }

  async chooseFunction(name: string) {
    await this.page.getByRole('button', { name: 'Function:' }).click();
    await this.page.getByRole('combobox', { name: 'Find a function' }).fill(name);
    await this.page.keyboard.press('Enter');
    await expect(this.page.getByRole('button', { name: `Function: ${name}` })).toBeVisible();
  }

  /** Runs axe on what is shown, in both themes. */
  async expectAccessible(part = 'html') {
    for (const colorScheme of ['dark', 'light'] as const) {
      await this.page.emulateMedia({ colorScheme });
      const axe = new AxeBuilder({ page: this.page })
        .include(part)
        .setLegacyMode()
        .options({ resultTypes: ['violations'] });
      // Only the colours differ.
      const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
      const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
      expect.soft(faults).toEqual([]);
    }
  }

  line(text: string | RegExp) {
    return this.view('Code').locator('.code-row', { hasText: text });
  }

  async selectLine(text: string | RegExp) {
    await this.line(text).first().locator('.code-gutter').click();
    await expect(this.line(text).first()).toHaveAttribute('aria-current', 'true');
  }
}

/** Any exception in the page, and any breach of its content security policy, fails the test. */
export const test = base.extend<{ app: App }>({
  app: async ({ page }, use, info) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    mkdirSync(info.outputDir, { recursive: true });
    const app = new App(page, info.outputDir);
    try {
      await app.start();
      await use(app);
    } finally {
      await app.stop();
    }
    expect(faults).toEqual([]);
  },
});

/** Where an element's top centre is on the screen, to the pixel. */
export async function placeOf(element: Locator) {
  const { x, y, width } = (await element.boundingBox())!;
  return [Math.round(x + width / 2), Math.round(y)];
}
