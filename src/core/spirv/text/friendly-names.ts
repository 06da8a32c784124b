import { resultId, type Definitions } from '../definitions';
import { BuiltIn, Decoration, Kind, Op } from '../generated/enums';
import { enumerantName, opName, type GrammarEntry } from '../grammar';
import { floatFormat } from './floats';
import { formatNumber } from './numbers';

/** An id whose name would be longer keeps its number. */
const MAX_NAME_LENGTH = 256;

const INTEGER_NAMES: Readonly<Partial<Record<number, string>>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

/** The built-ins of GLSL and OpenCL that spirv-dis names, spelt as it does. */
function builtInName(builtIn: BuiltIn): string | undefined {
  const name = enumerantName(Kind.BuiltIn, builtIn);
  if (builtIn <= BuiltIn.LocalInvocationIndex) {
    return builtIn in BuiltIn ? `gl_${name.replace(/Id$/, 'ID').replace('Workgroup', 'WorkGroup')}` : undefined;
  }
  if (builtIn <= BuiltIn.SubgroupLocalInvocationId) return builtIn in BuiltIn ? name : undefined;
  if (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) return `${name}KHR`;
  const isGlsl = [BuiltIn.VertexIndex, BuiltIn.InstanceIndex, BuiltIn.BaseInstance].includes(builtIn);
  return isGlsl ? `gl_${name}` : undefined;
}

/** One character for each byte, so that each byte outside ASCII becomes one underscore. */
function byteString(words: Uint32Array, start: number, end: number): string {
  let text = '';
  for (let at = start; at < end; at++) {
    const word = words[at];
    text += String.fromCharCode(word & 0xff, (word >>> 8) & 0xff, (word >>> 16) & 0xff, word >>> 24);
  }
  const terminator = text.indexOf('\0');
  return terminator < 0 ? text : text.slice(0, terminator);
}

/** Gives each id the unique name that spirv-dis would: from its OpName, its built-in, or what type or constant it is. */
export class FriendlyNames {
  private readonly names = new Map<number, string>();
  /** Each name in use, with the first suffix that may be free for another id that wants it. */
  private readonly nextSuffix = new Map<string, number>();
  /** Most ids go by their number. They stay out of the maps until some name is a number and could clash. */
  private readonly numbered: number[] = [];
  private hasNumericName = false;

  constructor(private readonly definitions: Definitions) {}

  get(id: number): string {
    return this.names.get(id) ?? String(id);
  }

  /** The first suggestion for an id wins. */
  suggest(id: number, suggestion: string): void {
    if (this.names.has(id)) return;
    this.claim(id, suggestion.length > MAX_NAME_LENGTH ? String(id) : suggestion.replace(/\W/g, '_') || '_');
  }

  /** Takes what the instruction at `at` says about a name. Instructions come in the module's order. */
  add(entry: GrammarEntry, words: Uint32Array, at: number): void {
    const op: Op = entry.value;
    const end = at + (words[at] >>> 16);
    const id = resultId(entry, words, at);
    if (entry.hasType && op > Op.Constant) {
      if (id) this.keepNumber(id);
    } else if (op === Op.Name && end > at + 2) {
      if (!this.names.has(words[at + 1])) this.suggest(words[at + 1], byteString(words, at + 2, end));
    } else if (op === Op.Decorate && words[at + 2] === (Decoration.BuiltIn as number)) {
      const name = builtInName(words[at + 3]);
      if (name) this.suggest(words[at + 1], name);
    } else if (id && !this.names.has(id)) {
      const description = this.describe(op, words, at, end);
      if (description) this.suggest(id, description);
      else this.keepNumber(id);
    }
  }

  /** Gives an id a suffix if another has taken its number as a name. */
  keepNumber(id: number): void {
    if (!this.hasNumericName) this.numbered.push(id);
    else if (!this.names.has(id)) this.claim(id, String(id));
  }

  private claim(id: number, wanted: string): void {
    if (!this.hasNumericName && /^\d+$/.test(wanted)) {
      this.hasNumericName = true;
      for (const earlier of this.numbered) this.keepNumber(earlier);
    }
    let name = wanted;
    let suffix = this.nextSuffix.get(wanted);
    if (suffix !== undefined) {
      do name = `${wanted}_${suffix++}`;
      while (this.nextSuffix.has(name));
      this.nextSuffix.set(wanted, suffix);
    }
    this.nextSuffix.set(name, 0);
    this.names.set(id, name);
  }

  private describe(op: Op, words: Uint32Array, at: number, end: number): string | undefined {
    const first = words[at + 2];
    const second = words[at + 3];
    switch (op) {
      case Op.TypeVoid:
        return 'void';
      case Op.TypeBool:
        return 'bool';
      case Op.TypeInt:
        return second ? (INTEGER_NAMES[first] ?? `i${first}`) : `u${INTEGER_NAMES[first] ?? first}`;
      case Op.TypeFloat: {
        const type = this.definitions.literalType(Op.Constant, words[at + 1]);
        return (type && floatFormat(type)?.name) ?? `fp${first}`;
      }
      case Op.TypeVector:
        return `v${second}${this.get(first)}`;
      case Op.TypeMatrix:
        return `mat${second}${this.get(first)}`;
      case Op.TypeArray:
        return `_arr_${this.get(first)}_${this.get(second)}`;
      case Op.TypeRuntimeArray:
        return `_runtimearr_${this.get(first)}`;
      case Op.TypeNodePayloadArrayAMDX:
        return `_payloadarr_${this.get(first)}`;
      case Op.TypeStruct:
        return `_struct_${words[at + 1]}`;
      case Op.TypePointer:
        return `_ptr_${enumerantName(Kind.StorageClass, first)}_${this.get(second)}`;
      case Op.TypeUntypedPointerKHR:
        return `_ptr_${enumerantName(Kind.StorageClass, first)}`;
      case Op.TypePipe:
        return `Pipe${enumerantName(Kind.AccessQualifier, first)}`;
      case Op.TypeOpaque:
        return `Opaque_${byteString(words, at + 2, end) || '_'}`;
      case Op.TypeEvent:
      case Op.TypeDeviceEvent:
      case Op.TypeReserveId:
      case Op.TypeQueue:
      case Op.TypePipeStorage:
      case Op.TypeNamedBarrier:
        return opName(op).slice('OpType'.length);
      case Op.ConstantTrue:
        return 'true';
      case Op.ConstantFalse:
        return 'false';
      case Op.Constant: {
        const type = this.definitions.literalType(op, words[at + 1]);
        const value = type && formatNumber(words, at + 3, end, type);
        return value && `${this.get(words[at + 1])}_${value.replaceAll('-', 'n')}`;
      }
      default:
        return undefined;
    }
  }
}
