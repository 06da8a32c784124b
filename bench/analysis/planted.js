// Plants one defect at a time in real shaders that lack its kind, and counts how many are found.
import { analyze, checkPipeline, InputError } from 'spirscope';
import { printTable } from '../harness.js';
import { Listing } from './listing.js';
import { corpus } from './shared.js';

const PER_KIND = 40;
const MAX_BYTES = 24_000;

const stageOf = (m) => m.first('OpEntryPoint').args[0];
const isPlainStage = (m) => /^(Fragment|Vertex|GLCompute)$/.test(stageOf(m));
const siteOf = (m, test) => m.pick(m.code.filter(test));
const usersOf = (m, id) => m.code.filter(({ args }) => args.includes(id));
const isDescriptor = (m, id) => m.def(id)?.op === 'OpVariable' && /Uniform|StorageBuffer/.test(m.def(id).args[1]);
/** The first instruction that goes before the branch of a loop's continue block. */
const loopSite = (m) => {
  const target = siteOf(m, ({ op }) => op === 'OpLoopMerge')?.args[1];
  return m.code.find(({ block, op }) => block === target && !/Label|Phi|Line|Branch|Unreachable/.test(op));
};
const removed = (line) => {
  const text = `${line.op} ${line.args.join(' ')}`;
  line.op = undefined;
  return text;
};

/** Each changes a listing, or gives false if the shader has no place for the defect. */
const DEFECTS = {
  'divergent-derivative'(m) {
    const sample = stageOf(m) === 'Fragment' && siteOf(m, ({ op }) => op === 'OpImageSampleImplicitLod');
    if (!sample) return false;
    const [type, image, ...rest] = sample.args;
    const { op, args } = m.def(image);
    m.branchBefore(sample, `%image = ${op} ${args.join(' ')}\n%texel = ${sample.op} ${type} %image ${rest.join(' ')}`);
    sample.op = 'OpUndef';
    sample.args = [type];
  },
  'divergent-barrier'(m) {
    const barrier = stageOf(m) === 'GLCompute' && siteOf(m, ({ op }) => op === 'OpControlBarrier');
    return !!barrier && m.branchBefore(barrier, removed(barrier));
  },
  'missing-nonuniform'(m) {
    const isArray = (id) => isDescriptor(m, id) && /Array/.test(m.pointee(id).op);
    const chain = isPlainStage(m) && siteOf(m, ({ op, args }) => op === 'OpAccessChain' && isArray(args[1]));
    // In a workgroup of one, the planted index would not vary, and so be no defect.
    const isAlone = m.lines.some(({ args }) => args.slice(1).join(' ') === 'LocalSize 1 1 1');
    if (!chain || isAlone) return false;
    for (const line of m.lines) if (line.op === 'OpDecorate' && line.args[1] === 'NonUniform') removed(line);
    m.loadVarying(chain);
    chain.args[2] = '%varying';
  },
  // Takes away a variable's first store, where the next use is a load for arithmetic.
  'uninitialized-read'(m) {
    const variable = siteOf(m, ({ op, id, args }) => {
      const [first, second] =
        op === 'OpVariable' && args.length === 2 ? usersOf(m, id).filter((user) => user.op !== 'OpExtInst') : [];
      return (
        first?.op === 'OpStore' &&
        second?.op === 'OpLoad' &&
        usersOf(m, second.id).some((user) => /^Op[FI](Add|Sub|Mul)|Dot|Less/.test(user.op))
      );
    });
    return !!variable && removed(usersOf(m, variable.id).find(({ op }) => op === 'OpStore'));
  },
  'unwritten-output'(m) {
    const isOnlyUse = (id) =>
      m.def(id).op === 'OpVariable' && m.def(id).args.join(' ').endsWith('Output') && usersOf(m, id).length === 1;
    const store = isPlainStage(m) && siteOf(m, ({ op, args }) => op === 'OpStore' && isOnlyUse(args[0]));
    return !!store && m.branchBefore(store, removed(store));
  },
  'index-out-of-range'(m) {
    const chain = siteOf(
      m,
      ({ op, args }) => op === 'OpAccessChain' && /Type(Array|Vector|Matrix)$/.test(m.pointee(args[1]).op),
    );
    if (!chain) return false;
    const { op, args } = m.pointee(chain.args[1]);
    if (op !== 'OpTypeArray') m.declare(`%length = OpConstant ${m.type('OpTypeInt 32 0')} ${args[1]}`);
    chain.args[2] = op === 'OpTypeArray' ? args[1] : '%length';
  },
  'division-by-zero'(m) {
    const division = siteOf(m, ({ op }) => /^Op[FSU](Div|Mod|Rem)$/.test(op));
    if (!division) return false;
    m.declare(`%nought = OpConstantNull ${division.args[0]}`);
    division.args[2] = '%nought';
  },
  'dynamic-local-array'(m) {
    const site = isPlainStage(m) && siteOf(m, ({ op }) => op === 'OpStore');
    if (!site) return false;
    const uint = m.type('OpTypeInt 32 0');
    m.declare(
      `%length = OpConstant ${uint} 64\n%array = OpTypeArray ${uint} %length\n%element = OpTypePointer Private ${uint}`,
    );
    m.variable('%table', 'Private', '%array');
    m.loadVarying(site);
    site.before.push('%at = OpAccessChain %element %table %varying\nOpStore %at %varying');
  },
  'unused-binding'(m) {
    const model = m.pick(m.lines.filter(({ id }) => isDescriptor(m, id)));
    if (!model) return false;
    m.variable('%spare', model.args[1], m.pointee(model.id).id);
    m.decorate('OpDecorate %spare DescriptorSet 7\nOpDecorate %spare Binding 77');
  },
  'unused-input'(m) {
    const isInput = (id) =>
      m.lines.some(({ args }) => args[0] === id && args[1] === 'Location') && m.def(id).args[1] === 'Input';
    const load = siteOf(
      m,
      ({ op, args }) => op === 'OpLoad' && isInput(args[1]) && usersOf(m, args[1]).every((user) => user.op === op),
    );
    if (!load) return false;
    for (const user of usersOf(m, load.args[1])) Object.assign(user, { op: 'OpUndef', args: [user.args[0]] });
  },
  'unused-capability'(m) {
    const name = m.pick([
      'Float64',
      'Int16',
      'ImageQuery',
      'MinLod',
      'SampledCubeArray',
      'DerivativeControl',
      'SparseResidency',
    ]);
    return !m.lines.some(({ args }) => args[0] === name) && m.lines[0].before.push(`OpCapability ${name}`);
  },
  'wasteful-padding'(m) {
    const float = m.type('OpTypeFloat 32');
    const vector = m.type(`OpTypeVector ${float} 4`);
    m.declare(`%loose = OpTypeStruct ${float} ${vector} ${float} ${vector}`);
    m.variable('%block', 'Uniform', '%loose');
    m.decorate(
      `OpDecorate %loose Block ${[0, 1, 2, 3].map((i) => `OpMemberDecorate %loose ${i} Offset ${i * 16}`).join(' ')}`,
    );
  },
  '64-bit-arithmetic'(m) {
    const product = siteOf(m, ({ op, args }) => op === 'OpFMul' && m.def(args[0]).op === 'OpTypeFloat');
    if (!product) return false;
    const double = m.type('OpTypeFloat 64');
    m.lines[0].before.push('OpCapability Float64');
    product.before.push(
      `%a = OpFConvert ${double} ${product.args[1]}\n%b = OpFConvert ${double} ${product.args[2]}\n%wide = OpFMul ${double} %a %b`,
    );
    Object.assign(product, { op: 'OpFConvert', args: [product.args[0], '%wide'] });
  },
  'loop-invariant-load'(m) {
    const isFixed = ({ op, args }) =>
      op === 'OpAccessChain' &&
      /^(Uniform|PushConstant)$/.test(m.def(args[1]).args[1]) &&
      args.slice(2).every((id) => m.def(id).op === 'OpConstant');
    const isBuffer = m.lines.some(({ args }) => args[1] === 'BufferBlock');
    const [site, chain] = [loopSite(m), siteOf(m, isFixed)];
    if (!site || !chain || isBuffer) return false;
    const type = m.pointee(chain.id).id;
    site.before.push(
      `%at = OpAccessChain ${chain.args.join(' ')}\n%same = OpLoad ${type} %at\n%use = OpCopyObject ${type} %same`,
    );
  },
  'loop-invariant-sample'(m) {
    const isPlain = ({ op, args }) => op === 'OpImageSampleImplicitLod' && isDescriptor(m, m.def(args[1]).args[1]);
    const [site, sample] = [loopSite(m), siteOf(m, isPlain)];
    if (!site || !sample) return false;
    const [type, image, coordinate] = sample.args;
    m.declare(`%corner = OpConstantNull ${m.def(coordinate).args[0]}`);
    site.before.push(
      `%image = OpLoad ${m.def(image).args.join(' ')}\n%same = ${sample.op} ${type} %image %corner\n%use = OpCopyObject ${type} %same`,
    );
  },
};

const countOf = (id, reports) =>
  reports.flatMap(({ entryPoints }) => entryPoints[0].findings).filter((found) => found.id === id).length;
const modules = corpus()
  .filter(({ name, bytes }) => bytes.length < MAX_BYTES && name.endsWith('.spv'))
  .map((module) => ({ ...module, report: analyze(module.bytes) }))
  .filter(({ report }) => report.entryPoints.length === 1)
  .map((module, index) => ({ ...module, seed: Math.imul(index + 1, 0x9e3779b1) >>> 8 }))
  .sort((a, b) => a.seed - b.seed);
const listings = new Map();

/** `attempt` says whether a defect was found, or undefined if it could plant none. */
function rowOf(id, attempt) {
  const outcomes = [];
  for (const module of modules) {
    if (outcomes.length === PER_KIND) break;
    // A listing in which nothing was planted is still good.
    const listing = listings.get(module) ?? new Listing(module.bytes, module.report, module.seed);
    listings.set(module, listing);
    try {
      const isFound = attempt(module, listing);
      if (isFound === undefined) continue;
      outcomes.push(isFound);
      if (!isFound) console.error(`missed ${id} in ${module.name}`);
    } catch (error) {
      // Some places do not take the change, such as a loop's header.
      if (!(error instanceof InputError)) throw error;
    }
    listings.delete(module);
  }
  return { Finding: id, Planted: outcomes.length, Found: outcomes.filter(Boolean).length };
}

const rows = Object.entries(DEFECTS).map(([id, plant]) =>
  rowOf(id, ({ report }, listing) =>
    countOf(id, [report]) > 0 || plant(listing) === false ? undefined : countOf(id, [analyze(String(listing))]) > 0,
  ),
);
// Moves an input of a fragment shader away from the output that its vertex shader has for it.
for (const id of ['stage-mismatch', 'unread-output']) {
  const attempt = ({ name, report }, m) => {
    const vertex = modules.find(
      (other) => name.includes('.frag.') && other.name === name.replace('.frag.', '.vert.'),
    )?.report;
    const input =
      vertex &&
      m.pick(report.entryPoints[0].interface.inputs.filter(({ isUsed, location }) => isUsed && location !== undefined));
    const decoration =
      input && m.lines.find(({ args }) => args[0] === `%${input.place.resultId}` && args[1] === 'Location');
    if (!decoration || countOf(id, checkPipeline([vertex, report])) > 0) return undefined;
    decoration.args[2] = '30';
    return countOf(id, checkPipeline([vertex, analyze(String(m))])) > 0;
  };
  rows.push(rowOf(id, attempt));
}
printTable(rows);
