import { nameOf } from '../../ir/decorations';
import type { Inst } from '../../ir/handles';
import { InputSource } from '../resources/source';
import type { Shader } from '../shader/shader';
import { compileBlock } from './instructions/compile';
import { compilePure } from './instructions/pure';
import { Program } from './state/program';

/** Most runs of a shader share their specialization, and with it their compiled code. */
const MAX_KEPT_PROGRAMS = 4;
const programs = new WeakMap<Shader, Map<string, Program>>();

export function programOf(shader: Shader, inputs = new InputSource({})): Program {
  const { ir } = shader;
  const values = new Map<Inst, bigint>();
  for (const { inst, at, type, bits } of shader.specConstants)
    values.set(inst, inputs.specialization(at, type, nameOf(ir, ir.id(inst)) ?? '', bits));
  const kept = programs.get(shader) ?? new Map<string, Program>();
  const key = [...values.values()].join();
  const program = kept.get(key) ?? new Program(shader, values, { compileBlock, compilePure });
  kept.delete(key);
  if (kept.size >= MAX_KEPT_PROGRAMS) kept.delete([...kept.keys()][0]);
  programs.set(shader, kept.set(key, program));
  return program;
}
