import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { History } from '../../src/main/store/history/history';
import { commute, recordPlanted, setOperand } from '../main/bisection/planted';
import { hasRadv } from '../support/gpu';
import { test } from './app';

test('a target gives figures and machine code at every pass, which stay without it', async ({ app, page }) => {
  test.skip(!hasRadv());
  // The first pass leaves the loop without a use. The second is invalid after its first step, and then undoes it.
  const useTooEarly = [setOperand('term', 0, 'result'), commute('grown'), setOperand('term', 0, 'x')];
  const history = new History(join(app.folder, 'history.db'));
  const id = history.save(recordPlanted([[setOperand('result', 0, 'x')], useTooEarly]));
  history.close();
  const open = (place: string) => page.evaluate((hash) => (location.hash = hash), `#/session/${id}/${place}?view=gpu`);
  const chooseTarget = async (name: string) => {
    await page.getByRole('button', { name: 'Settings' }).click();
    await page.getByRole('region', { name: 'GPU' }).getByLabel('Target').selectOption(name);
    await page.keyboard.press('Escape');
  };
  const view = app.view('GPU');
  const code = view.getByRole('listbox', { name: 'Machine code' });
  await open('1');
  await expect(view.getByLabel('Target')).toHaveValue('');
  await chooseTarget('navi21');

  await test.step('the view shows what the pass did', async () => {
    await expect(view.getByRole('button', { name: /^Machine instructions \d+ −\d+ better$/ })).toBeVisible();
    await expect(code.getByRole('option', { selected: true }).locator('[data-change=removed]')).toBeVisible();
    await view.getByRole('searchbox').fill('ENDPGM');
    await expect(code.getByRole('option', { selected: true })).toHaveText(/s_endpgm$/);
    const download = page.waitForEvent('download');
    await view.getByRole('button', { name: 'Export the machine code' }).click();
    expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/\ts_endpgm +; bf810000/);
  });

  await test.step('the timeline plots it, and offers the bisection', async () => {
    await view.getByRole('button', { name: 'Machine instructions' }).first().click();
    await expect(app.passes.getByRole('option')).toHaveText([/\d Machine instructions on navi21/, /better/, /±0/]);
    const offer = page.getByRole('link', { name: 'Which rewrite cost me machine instructions?' });
    await expect(offer).toHaveAttribute('href', `#/bisection/${id}?gpu=navi21&metric=instructions`);
    await app.expectAccessible('main');
  });

  await test.step('an invalid step says so', async () => {
    await open('2/0/1');
    await expect(view.getByRole('alert')).toContainText(/no figures for step 1 on navi21.*valid/s);
  });

  await test.step('without the target, the stored results show', async () => {
    await chooseTarget('');
    await open('1');
    await expect(view.getByLabel('Target')).toHaveValue(/^navi21, stored/);
    await expect(code).toContainText('s_endpgm');
    await view.getByRole('radio', { name: 'Statistics' }).click();
    await expect(view.getByRole('row', { name: /^Instructions \d+ \d+ −\d+$/ })).toBeVisible();
  });
});
