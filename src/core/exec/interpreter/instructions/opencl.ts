import { Glsl } from '../../../spirv/generated/enums';
import { extendedSet } from '../../../spirv/grammar';
import type { Site } from '../state/site';

/** The functions of OpenCL.std whose twins in GLSL.std.450 have another name. */
const RENAMED: Readonly<Partial<Record<string, Glsl>>> = {
  fabs: Glsl.FAbs,
  fmin: Glsl.NMin,
  fmax: Glsl.NMax,
  fclamp: Glsl.NClamp,
  fmin_common: Glsl.FMin,
  fmax_common: Glsl.FMax,
  mad: Glsl.Fma,
  mix: Glsl.FMix,
  powr: Glsl.Pow,
  rint: Glsl.RoundEven,
  rsqrt: Glsl.InverseSqrt,
  smoothstep: Glsl.SmoothStep,
  s_abs: Glsl.SAbs,
  s_min: Glsl.SMin,
  s_max: Glsl.SMax,
  s_clamp: Glsl.SClamp,
  u_min: Glsl.UMin,
  u_max: Glsl.UMax,
  u_clamp: Glsl.UClamp,
};

const SAME_NAME =
  /^(a?(sin|cos|tan)h?|atan2|(exp|log)2?|sqrt|fma|floor|ceil|trunc|step|length|distance|normalize|radians|degrees)$/;

/** The GLSL function that gives the same wherever it is defined. */
export function openClTwinOf({ ir, inst }: Site): Glsl | undefined {
  const entry = ir.importedSet(ir.arg(inst, 0))?.instructions?.get(ir.literal(inst, 1));
  const name = entry?.name.replace(/^(native|half|fast)_/, '') ?? '';
  if (!SAME_NAME.test(name)) return RENAMED[name];
  return extendedSet('GLSL.std.450')!.named(name[0].toUpperCase() + name.slice(1))?.value;
}
