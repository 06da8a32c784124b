import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { resourcesDirectory } from '../../src/main/platform/paths';
import { COUNTED_LOOP } from '../support/counted-loop';
import { test } from './app';

/** It samples under a branch on its input, and never uses its second texture. */
const SUSPECT = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %uv %colour
OpExecutionMode %main OriginUpperLeft
OpName %main "main"  OpName %uv "uv"  OpName %albedo "albedo"  OpName %spare "<b>spare</b>"  OpName %texel "texel"
OpDecorate %uv Location 0  OpDecorate %colour Location 0
OpDecorate %albedo DescriptorSet 0  OpDecorate %albedo Binding 3
OpDecorate %spare DescriptorSet 0  OpDecorate %spare Binding 4
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool
%float = OpTypeFloat 32  %vec2 = OpTypeVector %float 2  %vec4 = OpTypeVector %float 4
%image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampled = OpTypeSampledImage %image
%in = OpTypePointer Input %vec2  %out = OpTypePointer Output %vec4  %bound = OpTypePointer UniformConstant %sampled
%uv = OpVariable %in Input  %colour = OpVariable %out Output
%albedo = OpVariable %bound UniformConstant  %spare = OpVariable %bound UniformConstant
%half = OpConstant %float 0.5  %black = OpConstantNull %vec4
%main = OpFunction %void None %fn
%entry = OpLabel
%at = OpLoad %vec2 %uv
%x = OpCompositeExtract %float %at 0
%isLeft = OpFOrdLessThan %bool %x %half
OpSelectionMerge %merge None
OpBranchConditional %isLeft %then %merge
%then = OpLabel
%texture = OpLoad %sampled %albedo
%texel = OpImageSampleImplicitLod %vec4 %texture %at
OpBranch %merge
%merge = OpLabel
%result = OpPhi %vec4 %black %entry %texel %then
OpStore %colour %result
OpReturn
OpFunctionEnd
`;

test('a folder opens a shader, whose findings, charts and overlays lead to its code', async ({ app, page }) => {
  const folder = join(app.folder, 'shaders');
  mkdirSync(folder);
  writeFileSync(join(folder, 'suspect.spvasm'), SUSPECT);
  writeFileSync(join(folder, 'notes.txt'), 'no shader');
  writeFileSync(join(folder, 'cut.spvasm'), SUSPECT.slice(0, -20));
  copyFileSync(join(resourcesDirectory, 'samples', 'raymarch.frag.spv'), join(folder, 'z.spv'));
  await page.goto(page.url().replace(/(#.*)?$/, '#/analysis'));
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await page.keyboard.press('Enter');
  const rows = page.getByRole('grid', { name: 'Modules' }).getByRole('row');
  await expect(page.getByRole('status')).toContainText('Done · 3 modules');

  await page.getByRole('link', { name: 'SpirScope' }).click();
  await page.getByRole('button', { name: 'Delete analysis f1' }).click();
  await page.getByRole('link', { name: 'The whole history' }).click();
  await page.getByRole('checkbox', { name: 'Deleted' }).check();
  await page.getByRole('button', { name: 'Restore analysis f1' }).click();
  await page.getByRole('checkbox', { name: 'Deleted' }).uncheck();
  await page.getByRole('grid', { name: 'Folders' }).getByRole('link', { name: 'shaders' }).click();
  await page.reload();
  await expect(rows).toHaveText([/^Module/, /^cut.spvasm.*Broken/, /^z.spv/, /^suspect.spvasm/]);
  await expect(page.getByRole('button', { name: 'Left out 1 file' })).toBeVisible();
  await page.getByRole('columnheader', { name: 'Loops of unknown length' }).scrollIntoViewIfNeeded();
  await expect(page.getByRole('button', { name: 'suspect.spvasm' })).toBeInViewport({ ratio: 1 });
  await app.expectAccessible();
  await page.getByRole('button', { name: 'suspect.spvasm' }).click();
  await app.run();

  const view = app.view('Analysis');
  const open = (section: string) => view.getByRole('radio', { name: section, exact: true }).click();
  await view
    .getByRole('region', { name: 'divergent-derivative' })
    .getByRole('button', { name: '%texel' })
    .first()
    .click();
  await expect(app.selection).toContainText('OpImageSampleImplicitLod');
  await app.expectAccessible('.analysis');

  await open('Uniformity');
  await expect(view.getByRole('region', { name: 'Uniformity of the selection' })).toContainText(/can differ.*%uv/);
  await open('Interface');
  await expect(view.getByRole('row', { name: '0 4 <b>spare</b>' })).toContainText('unused');
  await open('Cost');
  await expect(view.getByRole('row', { name: /^texture/ }).getByRole('cell')).toHaveText(['texture', '1', '0', '1']);
  await view.locator('.treemap [data-kind=block]').first().click();
  await expect(app.selection).toContainText('OpLabel');
  await open('Pressure');
  await view.locator('.pressure-chart').click({ position: { x: 46, y: 100 } });
  await expect(app.selection).toContainText('OpLoad');

  await view.getByRole('combobox', { name: 'Overlay' }).selectOption('divergence');
  await app.show('Code', 'CFG');
  await expect(app.line('OpFOrdLessThan').locator('.code-annotation')).toHaveText('divergent');
  await expect(app.view('CFG').locator('.annotation')).toHaveText(['divergent flow']);
  await page.getByRole('button', { name: 'Hide the overlay' }).click();
  await expect(page.locator('.code-annotation')).toHaveCount(0);

  await page.getByRole('combobox', { name: 'What the timeline plots' }).selectOption('texture');
  await expect(app.passes.getByRole('option').first()).toContainText('1 Texture');
});

test('a baseline marks what is new, and a specialization constant bounds a loop', async ({ app, page }) => {
  const [folder, baseline] = [join(app.folder, 'shaders'), join(app.folder, 'base.json')];
  mkdirSync(folder);
  writeFileSync(join(folder, 'loop.spvasm'), COUNTED_LOOP);
  writeFileSync(join(folder, 'suspect.spvasm'), SUSPECT);
  writeFileSync(baseline, JSON.stringify([{ file: 'suspect.spvasm', entryPoints: [] }]));
  await page.goto(page.url().replace(/(#.*)?$/, '#/analysis'));
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await page.getByRole('textbox', { name: 'Baseline' }).fill(baseline);
  await page.keyboard.press('Enter');
  await expect(page.getByText('which has 1 of 2 modules; findings: 2 new')).toBeVisible();
  await expect(page.getByRole('row', { name: /suspect/ })).toContainText('New: divergent-derivative');

  await page.getByRole('button', { name: 'loop.spvasm' }).click();
  await app.run();
  const view = app.view('Analysis');
  await view.getByRole('radio', { name: 'Cost', exact: true }).click();
  await expect(view).toContainText('These figures depend on COUNT (loops)');
  await view.getByRole('textbox', { name: 'Specialize COUNT' }).fill('1000');
  await page.keyboard.press('Enter');
  await expect(view).toContainText('4,002');
});
