import { SetKind } from '../../../../ir/extended-sets';
import { Op } from '../../../../spirv/generated/enums';
import type { Site, Step } from '../../../interpreter/state/site';
import { ARITHMETIC, GLSL_ARITHMETIC } from './arithmetic';
import { borrow, valueIdsOf } from './borrowed';
import { COMPOSITES } from './composites';
import type { Context, Value } from './context';
import { DERIVATIVES } from './derivatives';
import { GEOMETRY, GLSL_GEOMETRY } from './geometry';
import { LOOKUPS } from './lookups';
import { borrowWithCopy, heldPointerOf, MEMORY_ACCESSES } from './memory';
import { PIPELINE } from './pipeline';
import { STORAGE_IMAGES } from './storage-images';

const ON_ANY = new Map([...COMPOSITES, ...MEMORY_ACCESSES, ...LOOKUPS, ...STORAGE_IMAGES, ...PIPELINE]);

/** For booleans and numbers of 32 bits. */
const ON_PLAIN = new Map([...ARITHMETIC, ...GEOMETRY, ...DERIVATIVES]);
const GLSL_ON_PLAIN = new Map([...GLSL_ARITHMETIC, ...GLSL_GEOMETRY]);

function fastForm(site: Site, cx: Context): Value | undefined {
  const { ir, inst, op, type } = site;
  if (ON_ANY.has(op)) return ON_ANY.get(op)!(site, cx);
  const isGlsl = op === Op.ExtInst && ir.setKind(inst) === SetKind.Glsl;
  const translate = isGlsl ? GLSL_ON_PLAIN.get(ir.literal(inst, 1)) : ON_PLAIN.get(op);
  if (!translate || site.program.floatControls.hasSpecialConversion(ir.id(inst))) return undefined;
  const types = [type, ...valueIdsOf(site).map((id) => cx.typeOf(id))];
  return types.every((each) => each.op !== Op.TypePointer && cx.isPlain(each)) ? translate(site, cx) : undefined;
}

/** Any instruction that leaves control where it is. */
export function translateInstruction(site: Site, step: Step, cx: Context): Value {
  const { ir, inst, op } = site;
  if (op === Op.ExtInst && ir.setKind(inst) === SetKind.NonSemantic) return [];
  if (op === Op.ControlBarrier) {
    cx.meet({ isOfSubgroup: step.collective!.scope === 'subgroup' });
    return [];
  }
  const value = fastForm(site, cx);
  if (value) return value;
  const pointer = heldPointerOf(site, cx);
  return pointer ? borrowWithCopy(site, step, cx, pointer) : borrow(site, step, cx);
}
