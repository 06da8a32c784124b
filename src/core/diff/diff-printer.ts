import { Op } from '../spirv/generated/enums';
import { opName } from '../spirv/grammar';
import { joinTokens, Printer } from '../spirv/text/printer';
import type { ModuleDiff } from './diff';
import type { IndexedModule } from './indexed-module';

/** Prints the instructions of one module, with names of another's choosing. */
class SidePrinter {
  readonly printer: Printer;
  /** The instructions before this one give all names that are not an id's own number. */
  readonly namingEnd: number;
  /** By node, with the %. */
  private readonly names: (string | undefined)[];

  constructor(
    private readonly module: IndexedModule,
    private readonly chooseName: (node: number) => string,
  ) {
    this.names = new Array<undefined>(module.nodeLimit);
    this.namingEnd = namingEndOf(module);
    this.printer = new Printer(wordsToRead(module, this.namingEnd));
  }

  name(node: number): string {
    return (this.names[node] ??= this.chooseName(node));
  }

  /** Most instructions hold nothing but ids, and need no tokens. */
  line(mark: string, inst: number): string {
    const { names } = this;
    const { starts, refs, ops, ids } = this.module;
    let operands = '';
    let result = '';
    for (let at = starts[inst] + 1, end = starts[inst + 1]; at < end; at++) {
      const ref = refs[at];
      if (ref <= 0) return this.lineFromTokens(mark, inst);
      const name = names[ref] ?? this.name(ref);
      if (ref === inst && !result) result = `${name} = `;
      else operands += ` ${name}`;
    }
    const isIrregular = ids[inst] && (!result || refs[starts[inst] + 1] === refs[starts[inst] + 2]);
    return isIrregular || !operands ? this.lineFromTokens(mark, inst) : mark + result + opName(ops[inst]) + operands;
  }

  /** Each line of an embedded source gets the mark, so that none can pass for a line of the listing. */
  private lineFromTokens(mark: string, inst: number): string {
    const { module } = this;
    const tokens = this.printer
      .tokens(module.words, module.start(inst))
      .map((token) => (token.id ? { kind: token.kind, text: this.name(module.nodeOf(token.id)) } : token));
    const text = joinTokens(tokens);
    return mark + (text.includes('\n') ? text.replace(/\r?\n/g, `\n${mark}`) : text);
  }
}

/** The first function, unless a name starts with a digit: that could be the number of any value. */
function namingEndOf(module: IndexedModule): number {
  let inst = 1;
  for (; inst <= module.size && module.op(inst) !== Op.Function; inst++) {
    const initial = module.op(inst) === Op.Name ? module.words[module.start(inst) + 2] & 0xff : 0;
    if (initial >= 0x30 && initial <= 0x39) return module.size + 1;
  }
  return inst;
}

/** Of the code, a printer must know only the selectors of switches, whose types say how to read the cases. */
function wordsToRead(module: IndexedModule, namingEnd: number): Uint32Array {
  const { words, refs } = module;
  const ops = module.ops.subarray(0, module.size + 1);
  const selectors = new Set<number>();
  for (let inst = ops.indexOf(Op.Switch); inst > 0; inst = ops.indexOf(Op.Switch, inst + 1)) {
    selectors.add(refs[module.start(inst) + 1]);
  }
  const code = [...selectors].flatMap((node) =>
    node >= namingEnd ? [...words.subarray(module.start(node), module.end(node))] : [],
  );
  const read = words.slice(0, module.start(namingEnd) + code.length);
  read.set(code, module.start(namingEnd));
  return read;
}

/** Prints both modules of a diff in one vocabulary: an id of B goes by the name of its counterpart in A. */
export class DiffPrinter {
  readonly a: SidePrinter;
  readonly b: SidePrinter;
  /** Without the numbers of A's values that have no other name. */
  private taken: Set<string> | undefined;

  constructor(private readonly diff: ModuleDiff) {
    const { a, b, toA } = diff;
    this.a = new SidePrinter(a, (node) => `%${this.a.printer.name(a.id(node))}`);
    this.b = new SidePrinter(b, (node) => (a.id(toA[node]) ? this.a.name(toA[node]) : this.newName(node)));
  }

  private newName(inB: number): string {
    const { a, b } = this.diff;
    const taken = (this.taken ??= this.namesOfA());
    let name = this.b.printer.name(b.id(inB));
    const isNumberInA = /^\d+$/.test(name) && a.nodeOf(Number(name)) > 0 && this.a.printer.name(Number(name)) === name;
    if (isNumberInA) name += '_new';
    while (taken.has(name)) name += '_new';
    taken.add(name);
    return `%${name}`;
  }

  private namesOfA(): Set<string> {
    const { a } = this.diff;
    const names = new Set<string>();
    for (let inst = 1; inst < this.a.namingEnd; inst++) {
      const id = a.id(inst) || a.id(Math.max(0, a.refs[a.start(inst) + 1]));
      if (id) names.add(this.a.printer.name(id));
    }
    return names;
  }
}
