import { extendedSet, type GrammarTable } from '../spirv/grammar';

/** What the instructions of an imported set mean to the passes. */
export enum SetKind {
  Other,
  Glsl,
  OpenCl,
  /** One of the SPV_AMD sets, none of which touches memory. */
  Amd,
  /** NonSemantic.Shader.DebugInfo: every operand is an id. */
  ShaderDebugInfo,
  /** OpenCL.DebugInfo.100 and its forerunner DebugInfo: numbers are literals. */
  OpenClDebugInfo,
  /** Any other NonSemantic set, such as DebugPrintf. */
  NonSemantic,
}

export interface ImportedSet {
  readonly name: string;
  readonly kind: SetKind;
  readonly instructions: GrammarTable | undefined;
}

function kindOf(name: string): SetKind {
  if (name === 'GLSL.std.450') return SetKind.Glsl;
  if (name === 'OpenCL.std') return SetKind.OpenCl;
  if (name === 'OpenCL.DebugInfo.100' || name === 'DebugInfo') return SetKind.OpenClDebugInfo;
  if (name.startsWith('NonSemantic.Shader.DebugInfo.')) return SetKind.ShaderDebugInfo;
  if (name.startsWith('SPV_AMD_') && extendedSet(name)) return SetKind.Amd;
  return name.startsWith('NonSemantic.') ? SetKind.NonSemantic : SetKind.Other;
}

export function importSet(name: string): ImportedSet {
  return { name, kind: kindOf(name), instructions: extendedSet(name) };
}

export function isDebugSet(kind: SetKind): boolean {
  return kind === SetKind.ShaderDebugInfo || kind === SetKind.OpenClDebugInfo;
}

export function isNonSemanticSet(kind: SetKind): boolean {
  return kind === SetKind.NonSemantic || kind === SetKind.ShaderDebugInfo;
}
