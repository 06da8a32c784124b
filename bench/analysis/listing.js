import { disassemble } from 'spirscope';

/** A module as lines of words, in which to plant a defect. */
export class Listing {
  constructor(bytes, report, seed) {
    this.seed = seed;
    this.isModern = report.version >= '1.4';
    const text = disassemble(bytes, { rawIds: true, indent: false });
    this.header = text.match(/^; Version.*/m)[0];
    const reached = new Set(report.entryPoints[0].cost.functions.map(({ place }) => `%${place.functionId}`));
    let [func, block] = [];
    this.lines = [...text.matchAll(/^(?:(%\d+) = )?(Op\w+)((?:"(?:\\[^]|[^"\\])*"|[^"\n])*)$/gm)].map(
      ([, id, op, rest]) => {
        if (op === 'OpFunction') [func, block] = [id];
        if (op === 'OpLabel') block = id;
        return {
          id,
          op,
          args: rest.trim().match(/"(?:\\[^]|[^"\\])*"|\S+/g) ?? [],
          func,
          block,
          isReached: reached.has(func),
          before: [],
        };
      },
    );
    this.definitions = new Map(this.lines.map((line) => [line.id, line]));
    this.code = this.lines.filter(({ isReached, block }) => isReached && block);
  }

  def(id) {
    return this.definitions.get(id);
  }

  first(op) {
    return this.lines.find((line) => line.op === op);
  }

  /** The definition of what a pointer points to. */
  pointee(id) {
    return this.def(this.def(this.def(id).args[0]).args[1]);
  }

  /** One of some lines, by the seed. */
  pick(lines) {
    return lines[this.seed % lines.length];
  }

  /** The id of a type, which is declared if it is missing. */
  type(text) {
    const found = this.lines.find(({ op, args }) => [op, ...args].join(' ') === text)?.id;
    const id = found ?? `%${text.replace(/\W/g, '_')}`;
    if (!found && !this.first('OpFunction').before.includes(`${id} = ${text}`)) this.declare(`${id} = ${text}`);
    return id;
  }

  declare(text) {
    this.first('OpFunction').before.push(text);
  }

  decorate(text) {
    this.lines.find(({ op }) => /Decorate|OpType/.test(op)).before.push(text);
  }

  variable(id, storage, type) {
    this.declare(`${id}_pointer = OpTypePointer ${storage} ${type}\n${id} = OpVariable ${id}_pointer ${storage}`);
    if (storage === 'Input' || this.isModern) this.first('OpEntryPoint').args.push(id);
  }

  /** Puts `%varying`, a uint, before a line. The entry point takes it from an input and hands it over in a global. */
  loadVarying(line) {
    const uint = this.type('OpTypeInt 32 0');
    const isCompute = /Compute|Task|Mesh/.test(this.first('OpEntryPoint').args[0]);
    this.variable('%source', 'Input', isCompute ? uint : this.type('OpTypeFloat 32'));
    this.decorate(`OpDecorate %source ${isCompute ? 'BuiltIn LocalInvocationIndex' : 'Location 31'}`);
    this.variable('%kept', 'Private', uint);
    const start = this.code.find(
      ({ func, op }) => func === this.first('OpEntryPoint').args[1] && !/Label|Variable|Line|ExtInst/.test(op),
    );
    const read = isCompute ? `OpLoad ${uint} %source` : `OpBitcast ${uint} %raw`;
    start.before.unshift(
      `${isCompute ? '' : `%raw = OpLoad ${this.type('OpTypeFloat 32')} %source\n`}%read = ${read}\nOpStore %kept %read`,
    );
    line.before.push(`%varying = OpLoad ${uint} %kept`);
  }

  /** Runs some text before a line, only if `%varying` is 0. */
  branchBefore(line, text) {
    this.loadVarying(line);
    this.declare(`%nought = OpConstantNull ${this.type('OpTypeInt 32 0')}`);
    line.before.push(`%test = OpIEqual ${this.type('OpTypeBool')} %varying %nought
      OpSelectionMerge %rest None OpBranchConditional %test %then %rest
      %then = OpLabel ${text} OpBranch %rest %rest = OpLabel`);
    for (const phi of this.lines.filter(({ op }) => op === 'OpPhi'))
      phi.args = phi.args.map((arg) => (arg === line.block ? '%rest' : arg));
  }

  toString() {
    const text = ({ id, op, args, before }) =>
      [...before, op ? `${id ? `${id} = ` : ''}${op} ${args.join(' ')}` : ''].join('\n');
    return `; SPIR-V\n${this.header}\n${this.lines.map(text).join('\n')}`;
  }
}
