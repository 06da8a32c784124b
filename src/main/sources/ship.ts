import { InputError } from '../../core/base/errors';
import { decorationValue, nameOf } from '../../core/ir/decorations';
import { Section } from '../../core/ir/sections';
import { parseFlags } from '../../core/pipeline/flags';
import { optimizeBytes } from '../../core/pipeline/optimize';
import { Decoration } from '../../core/spirv/generated/enums';
import { readModule } from '../../core/verifier/read-module';
import { PROJECT_FILE } from './options';
import type { ProjectSettings } from './variant';

interface ShipOrder extends Pick<ProjectSettings, 'optimize' | 'spec'> {
  readonly bytes: Uint8Array;
}

/** The constants get their values after the optimizer, as they do in a driver. */
export function shipModule({ bytes, optimize, spec }: ShipOrder): Uint8Array {
  // Without an optimizer, the module need be no more valid than an analysis asks.
  const flags = optimize ?? ['--skip-validation'];
  if (!spec) return optimizeBytes(bytes, flags).binary;
  const { ir } = readModule(bytes, parseFlags(flags));
  const constants = ir.section(Section.Globals).flatMap((inst) => {
    const id = decorationValue(ir, ir.id(inst), Decoration.SpecId);
    return id === undefined ? [] : { id, name: nameOf(ir, ir.id(inst)) };
  });
  const pairs = Object.entries(spec).map(([key, value]) => {
    const constant = constants.find(({ id, name }) => name === key || String(id) === key);
    if (constant) return `${constant.id}:${value}`;
    const known = constants.map(({ id, name }) => name ?? id).join(', ') || 'none';
    throw new InputError(`${PROJECT_FILE}: spec.${key}: the shader has no such constant; it has ${known}`);
  });
  return optimizeBytes(bytes, [
    ...flags,
    `--set-spec-const-default-value=${pairs.join(' ')}`,
    '--freeze-spec-const',
    '--fold-spec-const-op-composite',
  ]).binary;
}
