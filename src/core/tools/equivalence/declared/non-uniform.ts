// An access through an array of descriptors whose index may vary must stay marked NonUniform.
import { moduleFlowOf } from '../../../analysis/flow/module-flow';
import { EntryAnalysis } from '../../../analysis/uniformity/entry-analysis';
import { Level } from '../../../analysis/uniformity/sources';
import type { Shader } from '../../../exec';
import { resourcePlaceOf } from '../../../exec/shader/places';
import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { imageTypeOf } from '../../../ir/image-types';
import type { Module } from '../../../ir/module';
import { isPointerType } from '../../../ir/types';
import { dataTypeOf, isArrayType } from '../../../semantics/pointers';
import { Decoration, Op } from '../../../spirv/generated/enums';
import { isPlainAccessChain } from '../../../spirv/opcodes';
import { interfaceDifference, sideAt, type Difference } from '../verdict/verdict';
import { decorationsUsedBy } from './decorations';

/** Vulkan asks for the mark on the operand of the access. Many drivers also find it on the way there. */
enum Mark {
  None,
  OnTheWay,
  OnOperand,
}

const MARKS = ['not NonUniform', 'NonUniform only before the access', 'NonUniform'];

interface Use {
  readonly inst: Inst;
  readonly index: Id;
  readonly mark: Mark;
}

function isHandleType(ir: Module, type: Id): boolean {
  return !!type && (isPointerType(ir, type) || ir.opOf(type) === Op.TypeSampler || !!imageTypeOf(ir, type));
}

function usesFrom(ir: Module, chain: Inst, index: Id): Use[] {
  const isMarked = (id: Id): boolean => hasDecoration(ir, id, Decoration.NonUniform);
  const [derived, uses] = [new Map([[ir.id(chain), isMarked(index)]]), [] as Use[]];
  for (const [id, wasMarked] of derived) {
    const mark = isMarked(id) ? Mark.OnOperand : wasMarked ? Mark.OnTheWay : Mark.None;
    for (const inst of ir.users(id)) {
      const op = ir.op(inst);
      // What a callee or a local variable gets is used through an id that this does not follow.
      const isHandedOn = op === Op.FunctionCall || (op === Op.Store && ir.arg(inst, 1) === id);
      const isPointerInMemory = op === Op.Load && isPointerType(ir, ir.type(inst));
      if (isHandedOn) uses.push({ inst, index, mark: Math.min(mark, Mark.OnTheWay) });
      else if (isHandleType(ir, ir.type(inst)) && !isPointerInMemory) derived.set(ir.id(inst), mark > Mark.None);
      else uses.push({ inst, index, mark });
    }
  }
  return uses;
}

/** By place. A place is undefined if its whole array is handed on, so that its uses are not known. */
function usesOf({ ir, functions }: Shader): Map<string, Use[] | undefined> {
  const uses = new Map<string, Use[] | undefined>();
  const isDescriptorArray = (id: Id): boolean =>
    ir.opOf(id) === Op.Variable && hasDecoration(ir, id, Decoration.Binding) && isArrayType(ir, dataTypeOf(ir, id));
  for (const inst of functions.flatMap((func) => ir.functionInstructions(func))) {
    for (const array of ir.isDebugInfo(inst) ? [] : ir.idArgs(inst).filter(isDescriptorArray)) {
      const place = resourcePlaceOf(ir, array);
      if (!uses.has(place)) uses.set(place, []);
      if (!isPlainAccessChain(ir.op(inst)) || ir.argCount(inst) < 2) uses.set(place, undefined);
      else if (ir.functionOf(ir.def(ir.arg(inst, 1)))) uses.get(place)?.push(...usesFrom(ir, inst, ir.arg(inst, 1)));
    }
  }
  return uses;
}

/** The analysis is costly, and is made only once it is asked. */
function variationIn({ ir, entry }: Shader): (use: Use) => boolean {
  let analysis: EntryAnalysis | undefined;
  return ({ index }) => {
    const module = moduleFlowOf(ir);
    analysis ??= new EntryAnalysis(
      module,
      module.entries.find(({ inst }) => inst === entry.inst)!,
    );
    const def = ir.def(index);
    const flow = module.flows.get(ir.functionOf(def));
    const value = module.values[def] ?? flow?.incoming.find(({ inst }) => inst === def);
    return (
      !!flow && !!value && analysis.contexts.of(flow).length > 0 && analysis.levelOf(flow, value) > Level.Workgroup
    );
  };
}

export function lostNonUniformOf(a: Shader, b: Shader): Difference | undefined {
  if (!decorationsUsedBy(a.ir).has(Decoration.NonUniform)) return undefined;
  const [ofB, variesInA, variesInB] = [usesOf(b), variationIn(a), variationIn(b)];
  for (const [place, uses = []] of usesOf(a)) {
    const others = ofB.get(place) ?? [];
    for (const mark of [Mark.OnTheWay, Mark.OnOperand]) {
      const isWeak = (use: Use): boolean => use.mark < mark;
      const strong = uses.find((use) => !isWeak(use));
      const weak = strong && others.find((use) => isWeak(use) && variesInB(use));
      if (!weak || uses.some((use) => isWeak(use) && variesInA(use))) continue;
      const before = sideAt({ shader: a }, MARKS[strong.mark], strong.inst);
      const after = sideAt({ shader: b }, MARKS[weak.mark], weak.inst);
      return interfaceDifference(`an access to ${place} with an index that may vary`, before, after);
    }
  }
  return undefined;
}
