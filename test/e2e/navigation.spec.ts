import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { test } from './app';

async function command(page: Page, text: string) {
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Command' }).fill(text);
  await page.keyboard.press('Enter');
}

async function search(page: Page, text: string) {
  await page.keyboard.press('/');
  await page.getByRole('combobox', { name: 'Search' }).fill(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test.beforeEach(async ({ app }) => {
  await app.openSample('Forward lighting');
  await app.run();
});

test('the CFG folds, reveals what is found, and is walked with the keys', async ({ app, page }) => {
  const cfg = app.view('CFG');
  const folded = cfg.locator('[data-folded]');
  await command(page, 'cfg fold all');
  await expect(cfg.locator('.view-toolbar')).toContainText(/10 blocks \(\d folded\)/);
  await app.nextPass('ArrowRight');
  await expect(cfg.locator('.view-toolbar')).toContainText('folded');

  await search(page, 'OpSLessThan');
  await expect(cfg.locator('[aria-current]')).toContainText('SLessThan');
  await expect(cfg.locator('[aria-current]')).toBeInViewport();
  const graph = cfg.getByRole('group', { name: 'Control-flow graph' });
  await graph.press('Enter');
  await expect(folded.filter({ hasText: 'folded loop' })).toContainText('holds the selection');
  await cfg.getByRole('button', { name: 'Unfold the loop' }).click();
  await expect(cfg.locator('[aria-current]')).toContainText('SLessThan');

  const [whenTrue, whenFalse] = (
    await cfg.locator('.node:has([aria-current]) .block-line').last().getByRole('link').allTextContents()
  ).slice(1);
  await graph.press('ArrowDown');
  await expect(app.selection).toContainText(`${whenTrue} = OpLabel`);
  await graph.press('o');
  await expect(app.selection).toContainText(`${whenFalse} = OpLabel`);

  await cfg.getByRole('img', { name: 'Minimap' }).click({ position: { x: 20, y: 5 } });
  await expect(cfg.locator('.node', { hasText: 'entry' })).toBeInViewport();
});

test('a change is animated, unless the user wants no motion', async ({ app, page }) => {
  await page.evaluate(() => {
    // Each animation draws the outline of the nodes that left.
    new MutationObserver(() => {
      if (document.querySelector('.ghosts path')) document.body.dataset.animated = '';
    }).observe(document.body, { childList: true, subtree: true });
  });
  const cfg = app.view('CFG');
  const entry = cfg.locator('.node', { hasText: 'entry' }).locator('.node-frame');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await command(page, 'cfg fold all');
  await expect(cfg.locator('.view-toolbar')).toContainText('folded');
  await cfg.getByRole('button', { name: 'Fit' }).click();
  await expect(entry).toBeInViewport({ ratio: 1 });
  await expect(page.locator('body')).not.toHaveAttribute('data-animated');
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  const places = () =>
    cfg.locator('.node').evaluateAll((nodes) =>
      nodes.map((node) => {
        const { x, y, width } = node.querySelector('.node-frame')!.getBoundingClientRect();
        return [node.dataset.uid, Math.round(x + width / 2), Math.round(y)].join();
      }),
    );
  const before = await places();
  await command(page, 'cfg unfold all');
  await expect(page.locator('body')).toHaveAttribute('data-animated');
  await expect(cfg.locator('[data-folded]')).toHaveCount(0);
  await expect(cfg.locator('.ghosts path')).toHaveCount(0);
  expect((await places()).filter((place) => before.includes(place))).not.toEqual([]);
});

test('the palette, the sheet of shortcuts, and back and forward', async ({ app, page }) => {
  await search(page, 'normalize');
  await expect(app.selection).toContainText('Normalize');
  await command(page, 'pass merge-return');
  await app.expectPass('merge-return');
  await search(page, '%uv');
  await expect(app.selection).toContainText('%uv = OpVariable');

  await page.keyboard.press('Alt+ArrowLeft');
  await expect(app.selection).toContainText('Normalize');
  await page.getByRole('button', { name: 'Back', exact: true }).click();
  await app.expectPass('Input');
  await page.getByRole('main').dispatchEvent('mouseup', { button: 4 });
  await app.expectPass('merge-return');
  await page.keyboard.press('Alt+ArrowRight');
  await expect(app.selection).toContainText('%uv = OpVariable');
  await expect(page.getByRole('button', { name: 'Forward', exact: true })).toBeDisabled();

  await page.keyboard.press('?');
  await expect(page.getByRole('region', { name: 'In CFG' })).toContainText('Fold all');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(app.selection).toContainText('%uv');
});

test('each graph and the listing are exported as on screen, or whole', async ({ app, page }) => {
  let fileName = '';
  const exported = async (title: string) => {
    const [download] = await Promise.all([page.waitForEvent('download'), command(page, title)]);
    fileName = download.suggestedFilename();
    return readFileSync(await download.path());
  };
  const textOfSvg = async (title: string) =>
    page.evaluate(
      (svg) => {
        const parsed = new DOMParser().parseFromString(svg, 'image/svg+xml');
        return parsed.querySelector('parsererror') ? 'malformed' : parsed.documentElement.textContent;
      },
      String(await exported(title)),
    );
  const countNodes = async (title: string) => String(await exported(title)).match(/^ {2}n\d+ \[/gm)?.length;

  expect(String(await exported('export as text'))).toMatch(/OpCapability Shader[^]*OpFunctionEnd\n$/);
  expect(await textOfSvg('cfg export whole svg')).toMatch(/entry[^]*Store %color/);
  expect((await exported('cfg export whole png')).readUInt32BE(20)).toBeGreaterThan(2400);
  await search(page, 'OpSLessThan');
  await expect(app.view('CFG').locator('[aria-current]')).toBeInViewport();
  const onScreen = String(await exported('cfg export as svg'));
  expect(onScreen).toMatch(/SLessThan[^]*stroke="#2f5fe0"/);
  expect(onScreen).not.toContain('Return');
  const png = await exported('cfg export as png');
  expect([png.toString('latin1', 1, 4), fileName]).toEqual(['PNG', 'lighting.frag-pass-0-main-cfg.png']);
  expect(png.readUInt32BE(20)).toBeLessThan(2400);
  await command(page, 'cfg fold all');
  await expect(app.view('CFG').locator('.view-toolbar')).toContainText('folded');
  expect(await countNodes('cfg export dot')).toBe(10);

  await app.show('Dominators', 'Def-use');
  await app.expectPass('Input');
  expect(await countNodes('dominators export dot')).toBe(10);
  expect(await textOfSvg('def-use export as svg')).toContain('SLessThan');
});
