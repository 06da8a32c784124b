import { declaredLanguage } from '../../../core/analysis/source/embedded';
import { entryPointsOf } from '../../../core/ir/entry-points';
import type { Comparison } from '../../../core/session/comparison';
import type { Stage } from '../../../core/session/stage';
import { SourceLanguage } from '../../../core/spirv/generated/enums';
import type { LineCost, SourceCosts, SourceLink, SourceOutline, Syntax } from './models';

const SYNTAXES: Readonly<Partial<Record<SourceLanguage, Syntax>>> = {
  [SourceLanguage.ESSL]: 'glsl',
  [SourceLanguage.GLSL]: 'glsl',
  [SourceLanguage.HLSL]: 'hlsl',
  [SourceLanguage.Slang]: 'hlsl',
  [SourceLanguage.WGSL]: 'wgsl',
  [SourceLanguage.Rust]: 'rust',
};

export function outlineOf(input: Stage): SourceOutline {
  const { ir } = input;
  const map = input.sourceMap(input);
  const starts = entryPointsOf(ir).flatMap(({ func }) => map.placeNear(ir.def(func)) ?? []);
  return {
    syntax: SYNTAXES[declaredLanguage(ir)] ?? 'c',
    files: map.files.all.map(({ name }, file) => ({ name, isAmbiguous: map.files.ambiguous.has(file) })),
    mainFile: starts.at(0)?.file ?? 0,
  };
}

export function costsOf({ before, after }: Comparison, input: Stage, file: number): SourceCosts {
  const stageMaps = [after, before, input].map((stage) => stage.sourceMap(input));
  const totals = stageMaps[0].files.all.map((_, index) => {
    const [now, before, input] = stageMaps.map((map) =>
      [...map.linesOf(index).values()].reduce((sum, { length }) => sum + length, 0),
    );
    return { now, before, input };
  });
  const numbers = new Set(stageMaps.flatMap((map) => [...map.linesOf(file).keys()]));
  const lines = [...numbers]
    .sort((a, b) => a - b)
    .map((line): LineCost => {
      const instructions = stageMaps.map((map) => map.instructionsAt({ file, line }));
      const [now, before, input] = instructions.map(({ length }) => length);
      return { line, now, before, input, uid: instructions.find(({ length }) => length > 0)![0] };
    });
  return { hasLines: totals.some(({ now }) => now > 0), totals, lines };
}

/** An instruction that is gone keeps the line that it had. */
export function linkOf({ before, after }: Comparison, input: Stage, uid: number): SourceLink | null {
  const holders = [after, before, input].filter((stage) => stage.inst(uid));
  const exact = holders.flatMap((stage) => stage.sourceMap(input).placeOf(stage.inst(uid)) ?? []).at(0);
  const place = exact ?? holders.flatMap((stage) => stage.sourceMap(input).placeNear(stage.inst(uid)) ?? []).at(0);
  if (!place) return null;
  const instructions = after.sourceMap(input).instructionsAt(place);
  const blocks = new Set(instructions.map((inst) => after.ir.blockOf(inst)).filter(Boolean));
  return {
    ...place,
    isExact: exact !== undefined,
    instructions,
    blocks: [...blocks].map((block) => after.uidOf(block)),
  };
}
