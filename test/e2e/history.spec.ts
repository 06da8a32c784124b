import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { samplePath } from '../../src/main/features/record/samples';
import { openDatabase } from '../../src/main/store/history/database';
import { History } from '../../src/main/store/history/history';
import type { Recording } from '../../src/main/store/history/session';
import { packageRoot } from '../../src/main/platform/paths';
import { test } from './app';

function record(sample: string, ...flags: string[]) {
  const db = test.info().outputPath('recorded.db');
  const args = [join(packageRoot, 'bin/spirscope.js'), '--db', db, 'record', ...flags, samplePath(sample)];
  const id = Number(execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' }));
  const history = new History(db);
  const recording = history.recording(id);
  history.close();
  return recording;
}

async function openHistory(page: Page, folder: string, recordings: readonly Recording[]) {
  const history = new History(join(folder, 'history.db'));
  history.connection.write(() => recordings.forEach((recording) => history.save(recording)));
  history.close();
  await page.getByRole('link', { name: 'The whole history' }).click();
  const table = page.getByRole('grid', { name: 'Sessions' });
  return {
    table,
    rows: table.getByRole('rowgroup').getByRole('row'),
    count: page.getByRole('status', { name: 'Count' }),
  };
}

test('sessions are labelled, found, sorted, deleted and brought back', async ({ app, page }) => {
  const filler = Array<Recording>(150).fill(record('skinning.vert.spv'));
  const recordings = [record('raymarch.frag.spv', '-O'), ...filler, record('lighting.frag.spv', '--ssa-rewrite')];
  const { table, rows, count } = await openHistory(page, app.folder, recordings);
  await expect(count).toHaveText('152 sessions');
  await table.press('End');
  await expect(rows.last()).toContainText('raymarch.frag.spv');
  expect(await rows.count()).toBeLessThan(60);

  await page.keyboard.press('F2');
  for (const text of ['<b>Wölbung</b>', 'slow, shipped']) {
    await page.keyboard.insertText(text);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.insertText('Seen on Monday');
  await expect(rows.last()).toContainText('<b>Wölbung</b>slowshipped');
  for (const search of ['wolbung monday', 'tag:slow', '#1']) {
    await page.getByRole('searchbox').fill('nothing of the kind');
    await expect(page.getByText('No session matches.')).toBeVisible();
    await page.getByRole('searchbox').fill(search);
    await expect(rows).toHaveText([/Wölbung/]);
  }
  await page.keyboard.press('Escape');
  await table.getByRole('button', { name: 'Session' }).click();
  await expect(rows.nth(1)).toContainText('lighting.frag.spv');

  await page.getByRole('checkbox', { name: 'Pick session 152' }).click();
  await page.getByRole('checkbox', { name: 'Pick session 149' }).click({ modifiers: ['Shift'] });
  await page.keyboard.press('Delete');
  await expect(count).toHaveText('148 sessions');
  await page.keyboard.press('Delete');
  await expect(count).toHaveText('147 sessions');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(count).toHaveText('148 sessions');
  await table.press('ControlOrMeta+z');
  await expect(count).toHaveText('152 sessions');

  await rows.first().dblclick();
  await expect(page.getByRole('banner')).toContainText('<b>Wölbung</b>slowshipped');
  await page.keyboard.press('F2');
  await page.getByRole('textbox', { name: 'Name' }).fill('Arch');
  await page.keyboard.press('Escape');
  await expect(page).toHaveTitle('Arch – SpirScope');
});

test('a shader is charted across versions, and two of its sessions compared', async ({ app, page }) => {
  const runs = [record('raymarch.frag.spv', '-O'), record('raymarch.frag.spv', '--ssa-rewrite')];
  const versions = ['v2024.10', 'v2024.3'].map((version, index) => ({
    ...runs[index],
    flags: ['-O'],
    optimizer: { name: 'spirv-opt', version },
    labels: { name: '', tags: ['sdk'], note: 'A note' },
  }));
  const { rows } = await openHistory(page, app.folder, [...versions, runs[0], record('skinning.vert.spv')]);
  await page.getByRole('checkbox', { name: 'Group by shader' }).check();
  await page
    .getByRole('grid', { name: 'Shaders' })
    .getByRole('row', { name: /^raymarch.* 3$/ })
    .click();
  await expect(rows).toHaveCount(3);
  const [optimized, promoted] = runs.map(({ passes }) => passes.at(-1)!.counts.instructions);
  await expect(page.getByRole('region', { name: 'Across optimizer versions' }).getByRole('link')).toHaveText([
    `${promoted}: spirv-opt v2024.3, -O, session 2`,
    `${optimized}: spirv-opt v2024.10, -O, session 1`,
    /builtin .*, -O, session 3/,
  ]);
  await page.getByRole('checkbox', { name: 'Pick session 3' }).click();
  for (const key of ['ArrowDown', 'Space']) await page.keyboard.press(key);
  await app.expectAccessible();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(page).toHaveURL(/#\/compare\/2\/3/);
});

test('an exported session is imported by the button and by a drop, and a damaged one is refused', async ({
  app,
  page,
}) => {
  const labels = { name: 'For the report', tags: ['bug'], note: '' };
  const { rows } = await openHistory(page, app.folder, [{ ...record('raymarch.frag.spv', '-O'), labels }]);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export…' }).click();
  expect((await download).suggestedFilename()).toBe('For the report-1.spirscope');
  const whole = readFileSync(await (await download).path());

  const [good, cut] = ['good.spirscope', 'cut.spirscope'].map((name) => join(app.folder, name));
  writeFileSync(good, whole);
  writeFileSync(cut, whole.subarray(0, -100));
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Import…' }).click();
  await (await chooser).setFiles([cut, good]);
  await expect(page.getByRole('alert')).toContainText('cut.spirscope: the session file is damaged: it is cut off');
  await expect(rows).toHaveText([/^2For the reportbug/, /^1For the reportbug/]);

  await page.getByRole('link', { name: 'SpirScope' }).click();
  await expect(page.getByRole('link', { name: 'For the report bug' })).toHaveCount(2);
  await app.drop('attachment.bin', [...whole]);
  await expect(page).toHaveURL(/#\/session\/3\b/);
  await app.goToPass('merge-return');
});

test('no work is lost to a slip of the hand, a reload, a lock or a move of the file', async ({ app, page }) => {
  const run = record('skinning.vert.spv', '-O');
  const crashed = { ...run, failure: { kind: 'crash', message: 'it crashed' } } as const;
  const { table, rows, count } = await openHistory(page, app.folder, [run, run, run, run, crashed]);
  await expect(rows.first()).toContainText('failed');
  await expect(rows.first()).not.toContainText('%');
  await expect(page.getByRole('region', { name: 'Session' })).toContainText('no result');

  await page.getByRole('checkbox', { name: 'Pick session 1' }).click();
  await page.getByRole('checkbox', { name: 'Pick session 2' }).click();
  await page.getByRole('searchbox').fill('#2');
  await expect(count).toHaveText('1 session, 2 picked (1 not listed)');
  await table.press('Delete');
  await expect(page.getByText('Deleted session 2.')).toBeVisible();
  await page.getByRole('searchbox').clear();
  await page.getByRole('button', { name: 'Pick none' }).click();
  await rows.nth(1).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).dblclick({ delay: 150 });
  await page.getByRole('checkbox', { name: 'Deleted' }).check();
  await expect(rows).toHaveText([/^4/, /^2/]);
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(rows).toHaveText([/^2/]);
  await page.getByRole('button', { name: 'Purge all' }).click();
  await page.getByRole('button', { name: 'Purge for good' }).click();
  await expect(count).toHaveText('0 deleted sessions');
  await page.getByRole('checkbox', { name: 'Deleted' }).uncheck();
  await expect(rows).toHaveText([/^5/, /^4/, /^3/, /^1/]);

  const path = join(app.folder, 'history.db');
  const locker = openDatabase(path).exec('BEGIN IMMEDIATE');
  await page.getByRole('textbox', { name: 'Note' }).fill('Half a thought');
  await page.reload();
  await expect(page.getByRole('alert').filter({ hasText: 'not saved yet' })).toContainText('locked');
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('Half a thought');
  await page.getByRole('link', { name: 'SpirScope' }).click();
  await app.openSample('Skinning');
  await app.dialog.getByRole('button', { name: 'Run' }).click();
  const unsaved = page.getByRole('complementary', { name: 'Unsaved runs' });
  await expect(unsaved).toContainText('waits to be saved');
  locker.exec('ROLLBACK');
  await unsaved.getByRole('link', { name: 'Open' }).click();
  await expect(page).toHaveURL(/#\/session\/6/);
  await expect(page.getByText('not saved yet')).toBeHidden();
  expect(locker.prepare('SELECT note FROM sessions WHERE id = 5').pluck().get()).toBe('Half a thought');
  locker.close();

  renameSync(path, `${path}.old`);
  await page.getByRole('link', { name: 'SpirScope' }).click();
  await expect(page.getByRole('alert')).toContainText('moved, deleted or replaced');
  await expect(page.getByText('Each run is kept here')).toBeVisible();
});
