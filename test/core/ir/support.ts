import { Editor } from '../../../src/core/ir/editor';
import { NO_INST, type Id, type Inst } from '../../../src/core/ir/handles';
import { parseModule } from '../../../src/core/ir/parse';
import { opName } from '../../../src/core/spirv/grammar';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { disassemble } from '../../../src/core/spirv/text/disassembler';

/** Parses assembly, which need not be valid, and lets a test speak of ids by their names in it. */
export function fixture(text: string) {
  const { words, ids } = assemble(text);
  const names = new Map([...ids].map(([name, id]) => [id, name]));
  const ir = parseModule(words);
  const id = (name: string) => {
    if (!ids.has(name)) throw new Error(`the fixture has no %${name}`);
    return ids.get(name) as Id;
  };
  return {
    ir,
    words,
    id,
    def: (name: string) => ir.def(id(name)),
    name: (of: Id) => names.get(of),
    opNames: (insts: readonly Inst[]) => insts.map((inst) => opName(ir.op(inst))),
    text: () => disassemble(ir.toWords(), { names, rawIds: true, header: false, indent: false }),
  };
}

/** A fixture with an editor that is inside a step. */
export function editable(text: string, options?: ConstructorParameters<typeof Editor>[1]) {
  const parsed = fixture(text);
  const editor = new Editor(parsed.ir, options);
  editor.step(RULE, NO_INST);
  return { ...parsed, editor };
}

export const RULE = { name: 'test', reason: 'a test asked for it' };

export const TYPES = `%void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %int = OpTypeInt 32 1
  %true = OpConstantTrue %bool %one = OpConstant %int 1 %two = OpConstant %int 2`;

export function func(name: string, blocks: string) {
  return `%${name} = OpFunction %void None %fn\n${blocks}\nOpFunctionEnd\n`;
}
