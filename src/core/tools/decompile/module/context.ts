import { memoized } from '../../../base/maps';
import { decorationValue, hasDecoration, isBlock, nameOf } from '../../../ir/decorations';
import { entryPointsOf, type EntryPoint } from '../../../ir/entry-points';
import type { Func, Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { isLogicalPointerType } from '../../../ir/types';
import { UsageError } from '../../../base/errors';
import { Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import { isSpecConstant, isVariable } from '../../../spirv/opcodes';
import type { DecompileOptions } from '../text/model';
import { call, Code, join, Precision, token, type Part } from '../text/code';
import { Behaviour, behaviourOf } from './behaviour';
import { MEDIUM_BUILT_INS } from './built-ins';
import { Calls } from './calls';
import { Namespace, safeName, wantedName } from './names';
import { membersOf, type Member } from './structs';
import { declaresType, readType, Type, UNKNOWN_TYPE } from './types';

/** What the text of a function needs to know of the rest of the module, at one moment. */
export class Context {
  readonly entryPoints: readonly EntryPoint[];
  /** The one that becomes `main`. */
  readonly entry: EntryPoint | undefined;
  readonly globals: readonly Inst[];
  readonly namespace = new Namespace();
  readonly hasRelaxedPrecision: boolean;
  /** The code for each global that has been asked for. */
  readonly codes = new Map<Id, Code>();
  /** By its text, each line that the part being written needs above it: an extension, or an intrinsic's prototype. */
  needs = new Map<string, Code>();
  readonly members = memoized((struct: Type): readonly Member[] => membersOf(this.ir, struct));

  private readonly types = new Map<Id, Type>();
  private readonly names = new Map<Id, string>();
  private readonly typeCodes = new Map<Type, Code>();
  /** For a struct that differs from an earlier one only in its layout, that one. GLSL needs but one of them. */
  private readonly originals = new Map<Type, Type>();
  private readonly anonymousMembers = new Map<Id, readonly string[]>();
  private readonly functions: readonly Func[];
  private knownFunctionsOfMain: ReadonlySet<Func> | undefined;
  private knownCalls: Calls | undefined;

  constructor(
    readonly ir: Module,
    readonly options: DecompileOptions,
  ) {
    this.entryPoints = entryPointsOf(ir);
    this.entry = chosenEntryPoint(ir, options.entry);
    this.globals = ir.section(Section.Globals);
    this.hasRelaxedPrecision = ir.section(Section.Decorations).some((inst) => {
      const at = ir.op(inst) === Op.MemberDecorate ? 2 : 1;
      const isMedium =
        ir.literal(inst, at) === Decoration.BuiltIn && MEDIUM_BUILT_INS.includes(ir.literal(inst, at + 1));
      return isMedium || ir.literal(inst, at) === Decoration.RelaxedPrecision;
    });
    this.functions = ir.functions();
    this.readTypes();
    this.claimNames();
  }

  get calls(): Calls {
    return (this.knownCalls ??= new Calls(this.ir));
  }

  /** With several entry points, the functions that the chosen one runs. One file of GLSL cannot hold the others' interface. */
  get functionsOfMain(): ReadonlySet<Func> | undefined {
    if (this.entryPoints.length < 2) return undefined;
    return (this.knownFunctionsOfMain ??= new Set(this.calls.graph.bottomUp([this.entry!.func])));
  }

  /** After edits inside functions alone. False if it no longer serves, because the functions are not the same. */
  followBodies(): boolean {
    this.knownCalls = this.knownFunctionsOfMain = undefined;
    return this.ir.functions().join() === this.functions.join();
  }

  behaviourOf(inst: Inst): Behaviour {
    const { ir } = this;
    const isPureCall = ir.op(inst) === Op.FunctionCall && this.calls.signatureOf(ir.arg(inst, 0))?.isPure === true;
    return isPureCall ? Behaviour.Observes : behaviourOf(ir, inst);
  }

  type(id: Id): Type {
    return this.types.get(id) ?? UNKNOWN_TYPE;
  }

  typeOf(value: Id): Type {
    return this.type(this.ir.typeOf(value));
  }

  /** What a pointer points to. */
  pointeeOf(pointer: Id): Type {
    return this.type(this.typeOf(pointer).pointee);
  }

  isLogicalPointer(type: Type): boolean {
    return type.op === Op.TypePointer && isLogicalPointerType(this.ir, type.id);
  }

  /** Whether a reference to this type has its members. Otherwise it has one member, which holds the whole. */
  isReferencedAsBlock(pointee: Type): boolean {
    const isUnsized = pointee.members.at(-1)?.op === Op.TypeRuntimeArray;
    return pointee.op === Op.TypeStruct && (isUnsized || isBlock(this.ir, pointee.id));
  }

  original(struct: Type): Type {
    return this.originals.get(struct) ?? struct;
  }

  /** The name of a global or a function. */
  name(id: Id): string {
    // An id that nothing defines takes no name from the value that has it at another step.
    return this.names.get(id) ?? (this.ir.def(id) ? this.claim(id, '') : `_${id}`);
  }

  /** For a block without an instance name, what its members are called. */
  memberNames(variable: Id): readonly string[] | undefined {
    return this.anonymousMembers.get(variable);
  }

  isRelaxed(id: Id): boolean {
    return this.hasRelaxedPrecision && hasDecoration(this.ir, id, Decoration.RelaxedPrecision);
  }

  /** That of a variable of this type. */
  precision(type: Type, isRelaxed: boolean): Precision {
    if (!this.hasRelaxedPrecision) return Precision.None;
    const { scalar, width, isHandle, op } = type.withoutArrays;
    const hasOne = scalar ? scalar !== 'bool' && width === 32 : isHandle && op !== Op.TypeAccelerationStructureKHR;
    return hasOne ? (isRelaxed ? Precision.Medium : Precision.High) : Precision.None;
  }

  require(extension: string): void {
    this.need(token('directive', `#extension GL_${extension} : require`));
  }

  need(line: Code): void {
    if (!this.needs.has(line.text)) this.needs.set(line.text, line);
  }

  /** With the lengths of its arrays, as a constructor names it. */
  typeCode(type: Type): Code {
    let code = this.typeCodes.get(type);
    if (code) return code;
    const inner = type.withoutArrays;
    code = inner === type ? this.spell(type) : join([this.typeCode(inner), ...this.lengths(type)]);
    this.typeCodes.set(type, code);
    return code;
  }

  /** Such as `float name[4]`. */
  declarator(type: Type, name: Part, base = this.typeCode(type.withoutArrays)): Code {
    return type.isArray ? join([base, ' ', name, ...this.lengths(type)]) : join([base, ' ', name]);
  }

  lengths(type: Type): Part[] {
    const parts: Part[] = [];
    for (let array = type; array.isArray; array = array.element!) {
      const length = this.ir.arg(this.ir.def(array.id), 1);
      if (array.op === Op.TypeRuntimeArray) parts.push('[]');
      else if (array.count) parts.push(`[${array.count}]`);
      else parts.push('[', token('name', this.name(length), this.ir.def(length)), ']');
    }
    return parts;
  }

  private spell(type: Type): Code {
    const { ir } = this;
    const def = ir.def(type.id);
    if (type.keyword) return token(type.keyword.startsWith('__') ? 'intrinsic' : 'type', type.keyword, def);
    if (type.op === Op.TypeStruct || isReference(type)) return token('type', this.name(this.original(type).id), def);
    const brief = (id: Id): Code => {
      const part = this.type(id).withoutArrays;
      const isNamed = part.keyword !== '' || part.op === Op.TypeStruct;
      return isNamed ? this.typeCode(this.type(id)) : token('name', this.name(id), ir.def(id));
    };
    if (type.op === Op.TypePointer) return join([brief(type.pointee), '*']);
    const operands = ir.args(def).map((word, i) => {
      const isNumber = ir.isIdArg(def, i) && ir.opOf(word) === Op.Constant;
      return isNumber ? String(ir.literal(ir.def(word), 0)) : ir.isIdArg(def, i) ? brief(word) : String(word);
    });
    return call(token('intrinsic', `__${opName(type.op)}`, def), operands);
  }

  private claim(id: Id, wanted: string): string {
    const name = this.namespace.claim(wanted, id);
    this.names.set(id, name);
    return name;
  }

  private readTypes(): void {
    const { ir, types } = this;
    const known = (id: Id): Type => types.get(id) ?? UNKNOWN_TYPE;
    for (const inst of this.globals) {
      const op = ir.op(inst);
      const pointer = op === Op.TypeForwardPointer ? ir.def(ir.arg(inst, 0)) : inst;
      const isType = pointer === inst ? declaresType(op) : ir.op(pointer) === Op.TypePointer;
      if (isType && ir.id(pointer) && !types.has(ir.id(pointer)))
        types.set(ir.id(pointer), readType(ir, pointer, known));
    }
  }

  /** Variables go first, since the reader knows them from the application. */
  private claimNames(): void {
    const { ir, options } = this;
    if (this.entry) this.claim(this.entry.func, 'main');
    const ids = this.globals.map((inst) => ir.id(inst));
    for (const id of ids) {
      const op = ir.opOf(id);
      if (isVariable(op) && this.isAnonymous(id)) {
        const members = this.members(this.pointeeOf(id));
        this.anonymousMembers.set(
          id,
          members.map(({ name }) => this.namespace.claim(safeName(name), id)),
        );
      } else if (isVariable(op) || isSpecConstant(op) || (ir.type(ir.def(id)) && ir.isAnnotated(id))) {
        this.claim(id, wantedName(ir, id, options));
      } else if (op === Op.Undef || (op >= Op.ConstantComposite && op <= Op.ConstantNull)) {
        this.claim(id, op === Op.Undef ? `undefined_${id}` : '');
      }
    }
    const entryNames = new Map(this.entryPoints.map(({ func, name }) => [func, safeName(name)]));
    for (const func of this.functions)
      if (!this.names.has(func)) this.claim(func, wantedName(ir, func, options) || (entryNames.get(func) ?? ''));
    this.claimTypeNames();
  }

  private claimTypeNames(): void {
    const { ir, options } = this;
    const byShape = new Map<string, Type>();
    const all = [...this.types.values()];
    const referenced = new Set(all.filter(isReference).map(({ pointee }) => pointee));
    for (const type of all.filter(isReference)) {
      const original = byShape.get(`*${type.pointee}`);
      const pointee = this.type(type.pointee);
      const wanted = wantedName(ir, pointee.id, options) || (pointee.keyword && `${pointee.keyword}Pointer`);
      if (original) this.originals.set(type, original);
      else this.claim(type.id, safeName(isBlock(ir, pointee.id) || pointee.keyword ? wanted : `${wanted}Pointer`));
      byShape.set(`*${type.pointee}`, original ?? type);
    }
    for (const type of all) {
      if (type.op !== Op.TypeStruct) continue;
      const wanted = wantedName(ir, type.id, options);
      const isPlain = wanted !== '' && !isBlock(ir, type.id) && !referenced.has(type.id);
      const spelled = ({ type: part, name, decorations }: Member): string =>
        `${this.typeCode(part).text} ${name} ${decorations.has(Decoration.RelaxedPrecision)}`;
      const shape = isPlain ? `${wanted} ${this.members(type).map(spelled).join()}` : '';
      const original = byShape.get(shape);
      if (original) this.originals.set(type, original);
      else this.claim(type.id, wanted || `Struct_${type.id}`);
      if (shape && !original) byShape.set(shape, type);
    }
  }

  private isAnonymous(variable: Id): boolean {
    const block = this.pointeeOf(variable);
    if (block.op !== Op.TypeStruct || !isBlock(this.ir, block.id) || nameOf(this.ir, variable) !== '') return false;
    const storage = this.typeOf(variable).storage;
    const isPlain =
      storage === StorageClass.Private || decorationValue(this.ir, variable, Decoration.BuiltIn) !== undefined;
    return !isPlain && !this.members(block).some(({ decorations }) => decorations.has(Decoration.BuiltIn));
  }
}

/** A pointer that GLSL has as a `buffer_reference`. */
export function isReference(type: Type): boolean {
  return type.op === Op.TypePointer && type.storage === StorageClass.PhysicalStorageBuffer;
}

/** The one of this name, or else the first. */
export function chosenEntryPoint(ir: Module, name: string | undefined): EntryPoint | undefined {
  const all = entryPointsOf(ir);
  const chosen = all.find((entry) => entry.name === (name ?? entry.name));
  if (chosen || name === undefined) return chosen;
  throw new UsageError(
    `no entry point is named ${name}; the module has ${all.map((entry) => entry.name).join(', ') || 'none'}`,
  );
}
